"""Takes a roster through its preview, as a browser would."""

import re

import aiohttp


async def preview(visitor, path, names="", **files):
    form = aiohttp.FormData({"names": names}, default_to_multipart=True)
    for name, content in files.items():
        form.add_field("files", content, filename=f"{name}.csv")
    return await (await visitor.post(path, form)).text()


def confirmation(previewed, **choices):
    listing = re.search(r'name="listing" value="([^"]*)"', previewed)[1]
    fields = re.findall(r'name="fields">.*?value="(\w+)" selected', previewed, re.DOTALL)
    values = [("listing", listing), *(("fields", field) for field in fields), *choices.items()]
    return aiohttp.FormData([*values, ("save", "yes")], default_to_multipart=True)


async def confirm(visitor, path, previewed, **choices):
    return await (await visitor.post(path, confirmation(previewed, **choices))).text()


async def imported(visitor, path, names="", **files):
    return await confirm(visitor, path, await preview(visitor, path, names, **files))
