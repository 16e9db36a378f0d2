"""Knowledge folders for tests."""

PRODUCT = {
    "definitions/product.toml": """\
tokens = ["brand", "item", "size"]
catch_all = "item"
standard = "{brand} {item}, {size}"
case = "proper"
split_numbers = true
noise = ["N"]

[classes]
B = "brand"
U = "unit"
N = "sales talk"

[levels]
85 = { spelling = ["item"] }
75 = { word_order = ["item"] }
65 = { ignore = ["size"] }
60 = { vowels = ["item"], spaces = ["item"] }
55 = { first = { item = 4 } }
50 = { ignore = ["brand", "item"] }

[parts]
size = '9 U'

[[rules]]
match = '{size: <size>} {brand: B?} {item: .+}'
confidence = 0.8
reason = "size_first"

[[rules]]
match = '{brand: B?} {item: .*?} ,? {size: <size>?}'
""",
    "words/product.csv": """\
standard,class,spellings,tolerance
Quillon,B,qln,1
Vask Mills,B,
oz,U,"ounce, ounces"
New,N,
""",
}


def write_folder(folder, files):
    folder.mkdir(exist_ok=True)
    for file, content in files.items():
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        (folder / file).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder
