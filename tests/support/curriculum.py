"""Uploads for a class's own words."""

import io

import aiohttp
from PIL import Image


def image(size=(900, 600), kind="PNG", color="orange", mode="RGB", **options):
    Image.new(mode, size, color).save(content := io.BytesIO(), kind, **options)
    return content.getvalue()


async def upload(teacher, class_id, words="", files=None, name="Ours"):
    """The status and text of the page that follows."""
    fields = {"name": name, "words": words}
    form = aiohttp.FormData(fields, quote_fields=False, default_to_multipart=True)
    for filename, content in (files or {}).items():
        form.add_field("files", content, filename=filename)
    reply = await teacher.post(f"/classes/{class_id}/own-words", form)
    return reply.status, await reply.text()
