"""Spreadsheets for the bills of conftest.py."""

import csv

from fieldmark.review.spreadsheets.importing import import_values

HEADINGS = "file,number,date,seller,total,party,area,area_unit,currency,paid\r\n"
A = "a.pdf,00471,2027-04-03,Müller Söhne GmbH,1234.50,Anna Berg | Carl Dorn,64.02,m²,EUR,yes\r\n"
B = "b.pdf,B-7,2027-04-25,Birke AG,-1250.00,,,,EUR,\r\n"
ITEMS = "file,row,name,count,price\r\na.pdf,1,Schrauben,2,1200.00\r\na.pdf,2,Leim,1.125,34.50\r\n"


def imported(project, text=HEADINGS + A + B, items=ITEMS, encoding="utf-8"):
    path = project.path.with_name("keyed.csv")
    path.write_bytes(text.encode(encoding))
    if items is not None:
        path.with_name("keyed.items.csv").write_bytes(items.encode(encoding))
    return import_values(project, path)


def record(project, name):
    return project.record(project.queue.named(name).id)


def settled(project, name):
    return {field: [value.canonical for value in one.answer] for field, one in record(project, name).fields.items()}


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
