"""What a column's name hints at, in the languages that customer files most often come in."""

import re

from qkb.folding import fold

# An entry is a whole word or adjacent words run together. One with * also counts inside a longer word.
_HINTS = {
    "given": """first given forename* firstname* givenname* fname christianname vorname* rufname
        voornaam* roepnaam prenom* nombre nombres nome primeironome imie fornamn fornavn etunimi
        jmeno keresztnev имя 名""",
    "middle": "middle* mname mi initial initials voorletters segundonombre patronymic отчество",
    "family": """last family surname* lastname* familyname* lname nachname* familienname* zuname
        achternaam* nom apellido* cognome sobrenome apelido nazwisko efternamn etternavn efternavn
        sukunimi prijmeni vezeteknev soyad* maiden* geburtsname фамилия 姓""",
    "name": """name fullname* naam nom nombre nome namn navn nimi nazwa contact person customer
        client patient kunde ansprechpartner фио 姓名 氏名 이름 성명""",
    "organization": """company* organi* org business* firm firma firmen* employer vendor supplier
        manufacturer institution affiliation unternehmen* bedrijf* raisonsociale societe entreprise
        denomination* empresa razonsocial razaosocial ragionesociale azienda foretag* virksomhed
        yritys store shop restaurant school hospital компания организация 公司* 会社*""",
    "street": """street* address* addr adres* strasse* str anschrift straat* rue voie calle
        direccion domicilio via indirizzo endereco rua logradouro morada ulica ulice gata osoite
        адрес улица 地址 住所""",
    "line_2": """address2 addr2 line2 street2 adresse2 addressline2 apt apartment unit suite flat
        zusatz* complement* piso toevoeging""",
    "house": """housenumber* houseno housenum streetnumber* streetno streetnum buildingnumber hausn*
        hnr huisn* civico numero nrdomu husn* дом""",
    "city": """city town suburb locality municipality village place birthplace ort wohnort stadt
        gemeinde plaats woonplaats stad ville commune localite ciudad localidad poblacion municipio
        citta comune cidade miasto miejscowosc postort kaupunki mesto obec город 城市""",
    "state": """state province provincia provincie prov region regione county bundesland kanton
        canton departement estado uf wojewodztwo область""",
    "postal": """zip* postcode* postal* plz postleitzahl cp cap cep postn* kodpocztowy psc pincode
        eircode индекс 邮编 郵便番号""",
    "country": "country* land pays pais paese nazione kraj страна",
    "phone": """phone* tel telef* mobil* cell cellular celular movil handy gsm fax portable tlf
        puhelin телефон 电话 電話*""",
    "birth": """dob birth* born bday geburt* geb geboorte* naissance* nacimiento* nascita*
        nascimento* urodzenia fodelse* fodsel* syntyma* narozeni founded incorporat* established
        рождения 出生* 生年月日""",
    "year": "year yr yob yyyy jahr* jaar* annee ano anno rok год",
    "month": "month mm monat* maand* mois mes mese miesiac месяц",
    "day": "day dd tag geburtstag dag geboortedag jour dia giorno dzien день",
    "gender": "gender sex geschlecht geslacht sexe sexo sesso genero plec kon пол 性别 性別",
    "latitude": "lat latitud* breite* breedtegraad",
    "longitude": "lon lng long longitud* lange langengrad lengtegraad",
    "official": """ssn socsec* socialsec* sin nino nhs nationalid passport* tax* tin ein vat ustid*
        ust steuer* btw kvk bsn siren siret tva nif cif dni nie curp rfc rut cuit cpf cnpj
        codicefiscale piva partitaiva pesel nip regon personnummer orgnr cvr cpr abn acn duns lei
        npi iban isbn ean gtin licen* companynumber инн снилс""",
    "identifier": "id no nr num number nummer* code ref account* member* kunden* klant* sku",
    "cluster": "cluster* entity* dup* match* golden* master* truth label group household*",
    "event": """created* updated* modified* load* import* export* timestamp* signup* joined since
        registered order* purchase* invoice* visit* login* valid* expir* bestell* erstellt* angelegt
        alta commande""",
    "aside": """age alter edad leeftijd
        note notes remark* comment* memo bemerkung* notiz* kommentar* opmerking* remarque*
        observa* status source* file* batch* amount* total balance revenue betrag* umsatz* bedrag
        montant importe importo owner rep salesrep agent manager createdby""",
    "second": """father mother parent guardian emergency
        2 second* segundo materno maiden* geburtsname alt other previous former old ship*
        liefer* spouse""",
}
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[^\W\d])(?=\d)")


def _pattern(entries: str) -> re.Pattern[str]:
    keys = [(fold(entry).strip(), entry.endswith("*")) for entry in entries.split()]
    # Short beginnings must start a word, or `tax` would be found in `syntax`.
    return re.compile("|".join(f" {k} " if not part else k if len(k) > 5 else f" {k}" for k, part in keys))


_PATTERNS = {hint: _pattern(entries) for hint, entries in _HINTS.items()}


def header_words(name: str) -> list[str]:
    return fold(_WORD_BREAK.sub(" ", name)).split()


def hints_in(name: str) -> set[str]:
    words = header_words(name)
    runs = ["".join(words[start : start + n]) for n in (1, 2, 3) for start in range(len(words) - n + 1)]
    text = f" {' '.join(runs)} "
    hints = {hint for hint, pattern in _PATTERNS.items() if pattern.search(text)}
    if len(words) == 2 and words[1].isdigit() and hints == {"second"}:
        return set()  # c2 or column_2
    if "organization" in hints:
        hints -= {"given", "family", "name"}
    if hints & {"street", "city", "state", "country", "aside"}:
        hints -= {"given", "family", "name"}
    return hints
