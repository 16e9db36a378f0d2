"""Invented customers of several countries, with households and duplicates, in any choice of columns."""

import random
import uuid
from typing import NamedTuple

import pyarrow as pa

from dfarchitect.setup.proposal import propose
from dfarchitect.setup.sample import Sample


class Country(NamedTuple):
    given: str
    family: str
    towns: str
    streets: str
    line: str
    postal: str
    phone: str
    date: str
    forms: str


COUNTRIES = {
    "us": Country(
        "Mary James Linda Robert Susan Michael Karen David Nancy Kevin Emily Brian Laura Jason Amy Eric",
        "Miller Johnson Nguyen Carter Brooks Ortiz Kowalski Hayes Patel Sullivan Reed Foster Vask Quillon",
        "Dover Salem Tulsa Boise Fresno Akron Provo Macon Millbrook Eastvale",
        "Elm_St Oak_Avenue Harbor_Rd Mill_Lane Sunset_Blvd Cedar_Ct Lake_Drive Park_Pl Birch_St Ridge_Road",
        "{number} {street}", "%####", "(%##) 555-####", "{m}/{d}/{y}", "Inc LLC Corp.",
    ),
    "gb": Country(
        "Olivia Harry Amelia Jack Isla Callum Fiona Nigel Gemma Ian Sophie Graham Niamh Colin",
        "Davies Evans Wright Khan Hughes Clarke Murray Booth Pritchard Holt Whitaker Singh",
        "Leeds Bath Derby Truro Ludlow Bangor Stirling Kendal Hexham Reading",
        "High_Street Church_Lane Station_Road Mill_Close Kings_Crescent Park_View Abbey_Road Queens_Drive",
        "{number} {street}", "LS% #AB", "07### ######", "{d:02}/{m:02}/{y}", "Ltd PLC Limited",
    ),
    "de": Country(
        "Jürgen Sabine Uwe Petra Klaus Monika Jörg Heike Lukas Anja Dieter Katrin Wolfgang Birgit",
        "Müller Schäfer Weiß Köhler Hoffmann Brandt Neumann Krüger Vogt Lindner Pfeiffer Böhme",
        "Köln Bremen Kassel Passau Celle Ulm Gotha Husum Bad_Tölz Oberkirch",
        "Hauptstraße Lindenweg Bahnhofstr. Am_Markt Goethestraße Mühlgasse Kirchplatz Berliner_Straße",
        "{street} {number}", "%####", "0%## #######", "{d:02}.{m:02}.{y}", "GmbH AG KG",
    ),
    "fr": Country(
        "Hélène Thierry Camille Benoît Sylvie Mathieu Élodie Pascal Chloé Gérard Nathalie Yves",
        "Lefèvre Dubois Moreau Girard Fournier Rousseau Chevalier Gauthier Perrin Marchand Le_Goff Faure",
        "Lyon Nantes Dijon Brest Albi Vannes Colmar Saint-Malo Figeac Épinal",
        "rue_Pasteur avenue_Foch rue_des_Lilas chemin_du_Moulin impasse_Verte boulevard_Carnot quai_Sud",
        "{number} {street}", "%####", "06 ## ## ## ##", "{d:02}/{m:02}/{y}", "SARL SAS S.A.",
    ),
    "es": Country(
        "María_José Javier Lucía Íñigo Carmen José_Luis Pilar Álvaro Rocío Sergio Nuria Jordi",
        "García Fernández Muñoz Ruiz Ortega Iglesias Navarro Cabrera Vidal Serrano Peña Etxeberria",
        "Sevilla Bilbao Lugo Teruel Ronda Gijón Cuenca Alcalá_de_Henares Zafra Olot",
        "Calle_Mayor Avda._del_Mar C/_Real Paseo_de_Gracia Plaza_Nueva Calle_del_Sol Camino_Viejo",
        "{street}, {number}", "%####", "6## ### ###", "{y}{m:02}{d:02}", "S.L. S.A.",
    ),
    "nl": Country(
        "Daan Sanne Joost Femke Maarten Anouk Wouter Marijke Bram Lieke Sjoerd Ineke",
        "de_Vries Jansen van_den_Berg Bakker Visser van_Dijk Smit Meijer de_Boer Mulder Dekker Brouwer",
        "Utrecht Delft Zwolle Gouda Assen Breda Sneek Den_Helder Weert Tiel",
        "Kerkstraat Molenweg Prinsengracht Dorpsstraat Beukenlaan Stationsplein Havenkade",
        "{street} {number}", "%### KL", "06-########", "{d}-{m}-{y}", "B.V. N.V. VOF",
    ),
    "pl": Country(
        "Agnieszka Krzysztof Małgorzata Paweł Katarzyna Wojciech Ewa Grzegorz Zofia Łukasz",
        "Nowak Wiśniewski Wójcik Kamińska Zieliński Szymańska Woźniak Dąbrowski Kozłowska Mazur",
        "Kraków Gdańsk Łódź Opole Płock Sanok Ełk Zielona_Góra Kutno Nysa",
        "Polna Leśna Słoneczna Krótka Szkolna Ogrodowa Lipowa Brzozowa Łąkowa Kwiatowa Długa",
        "{street} {number}", "##-###", "+48 ### ### ###", "{y}-{m:02}-{d:02}", "Sp._z_o.o. S.A.",
    ),
}  # fmt: skip
TRADES = "Transport Optik Textil Metal Agro Print Solar Nordic Marine Delta Media Bau Tech Vital Terra"


def customers(country, entities=250, seed=1):
    """Rows with every column. About a third of the entities have a second row."""
    chance, place = random.Random(seed), COUNTRIES[country]

    def pick(words):
        return chance.choice(words.split()).replace("_", " ")

    def digits(shape):
        return "".join({"#": pick("0 1 2 3 4 5 6 7 8 9"), "%": pick("2 3 4 5 6 7 8 9")}.get(c, c) for c in shape)

    areas = [(pick(place.towns), digits(place.postal)) for _ in range(40)]
    rows, home = [], None
    for entity in range(entities):
        if entity % 4 != 1:
            street, number = pick(place.streets), str(int(chance.expovariate(0.02)) + 1)
            city, postal = chance.choice(areas)
            home = {
                "family": pick(place.family), "street": street, "number": number, "city": city,
                "postal": postal, "line": place.line.format(street=street, number=number),
                "household": digits("H%#####"),
                "latitude": f"{chance.uniform(45, 54):.5f}", "longitude": f"{chance.uniform(2, 14):.5f}",
            }  # fmt: skip
        given, (y, m, d) = (
            pick(place.given),
            (chance.randint(1940, 2004), chance.randint(1, 12), chance.randint(1, 28)),
        )
        programme = chance.randrange(6)
        row = home | {
            "given": given, "full": f"{given} {home['family']}", "inverted": f"{home['family']}, {given}",
            "second_family": pick(place.family), "place": f"{home['postal']} {home['city']}",
            "whole_address": f"{home['line']}, {home['city']} {home['postal']}",
            "phone": digits(place.phone), "email": f"{given[0]}{digits('####')}@example.org",
            "born": place.date.format(y=y, m=m, d=d), "year": str(y), "month": str(m), "day": str(d),
            "gender": pick("F M"), "customer": digits("K%######"), "entity": str(entity + 1),
            "firm": f"{pick(place.family)} {pick(TRADES)} {pick(place.forms)}", "vat": digits("DE%########"),
            "brand": f"{pick(TRADES)}{pick(TRADES).lower()} {pick(TRADES)}",
            "website": digits("www.site####.example.com"),
            "programme": f"plan {'abcdef'[programme]}", "funding": f"fund {'uvwxyz'[programme]}",
            "tags": ";".join(chance.sample(TRADES.split(), 3)), "country": country.upper(),
        }  # fmt: skip
        rows.append(row)
        if entity % 3 == 0:
            changed = pick("family line phone email firm")
            rows.append(row | {changed: pick("_ n/a") if changed in ("phone", "email") else row[changed][:-1]})
    chance.shuffle(rows)
    for n, row in enumerate(chance.sample(rows, len(rows)), 1):
        row |= {
            "id": str(n), "key": f"CUST-{n + 7000:06}", "uuid": str(uuid.UUID(int=chance.getrandbits(128))),
            "signed_up": place.date.format(y=chance.randint(2012, 2024), m=n % 12 + 1, d=n % 28 + 1),
            "loaded": f"2024-03-01 0{n % 9}:{n % 50 + 10}:00", "amount": f"{chance.uniform(5, 900):.2f}",
            "file": pick("crm.csv shop.xlsx"), "status": pick("active lapsed new"),
            "remark": pick("call_back_next_week_please sent_the_brochure_again_by_post _ _"),
            "agent": pick("Paula_Grant Steven_Marsh Irene_Novak"),
        }  # fmt: skip
    return rows


def sample(rows, columns, headers=None):
    columns = columns.split()
    arrays = [pa.array([row[column] for row in rows], pa.string()) for column in columns]
    return Sample("table", pa.table(arrays, headers or [f"c{n}" for n in range(1, len(columns) + 1)]))


def holdings(rows, columns, headers=None):
    """What each column is taken for, with cryptic headers unless they are given."""
    table = sample(rows, columns, headers)
    meant = dict(zip(table.rows.column_names, columns.split(), strict=True))
    return {meant[field.column]: field.holds for field in propose([table]).fields}


def literal(text, name="table"):
    header, *rows = (line.strip().split("|") for line in text.strip().splitlines())
    return Sample(name, pa.table([pa.array(column, pa.string()) for column in zip(*rows, strict=True)], header))
