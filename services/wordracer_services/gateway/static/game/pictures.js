// Pictures loaded ahead. The decoded element itself is shown, so showing it asks no server.

const KEPT = 16;
const pictures = new Map();

/** Gives the image, or null if it cannot be had. */
export function loadPicture(address) {
  if (!pictures.has(address)) {
    const image = Object.assign(new Image(), { src: address, alt: "", draggable: false });
    const failed = () => (pictures.delete(address), null);
    pictures.set(address, image.decode().then(() => image, failed));
    if (pictures.size > KEPT) pictures.delete(pictures.keys().next().value);
  }
  return pictures.get(address);
}
