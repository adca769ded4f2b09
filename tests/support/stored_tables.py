"""Looks into, and replaces, the only table of a site."""

import pyarrow.parquet as pq


def stored(site):
    store = site.extensions["store"]
    return pq.read_table(store.path(store.find())).to_pydict()


def columns(site):
    return {each.name: each for each in site.extensions["store"].find().reading.columns}


def replacing(guest, path, content):
    token = guest.token(f"{path}/about")
    return guest.send(content, f"{path}/replace", csrf_token=token).location


def changing(guest, path):
    form = {"csrf_token": guest.token(f"{path}/about")}
    return guest.client.post(f"{path}/change", data=form).location
