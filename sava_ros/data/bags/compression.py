"""A serialized `Image` as a serialized `CompressedImage`."""

from rosbags.serde import SerdeError

from sava_ros.data.bags.reader import standard_types
from sava_ros.data.bags.topics import COMPRESSED_IMAGE, IMAGE
from sava_ros.data.images import JPEG_FORMAT, compress_image, decode_image
from sava_ros.errors import DataError


def as_jpeg(serialized: bytes) -> bytes:
    store = standard_types()
    try:
        image = store.deserialize_cdr(serialized, IMAGE)
    except SerdeError as error:
        raise DataError(f"an image is damaged: {error}") from error
    compressed = store.types[COMPRESSED_IMAGE](image.header, JPEG_FORMAT, compress_image(decode_image(image)))  # type: ignore[attr-defined]
    return bytes(store.serialize_cdr(compressed, COMPRESSED_IMAGE))
