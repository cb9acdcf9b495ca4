"""What debugserver finds out from dyld."""

from __future__ import annotations

import json

from .. import macho
from ..image import Image
from ..image_list import ImageList
from .fields import as_json

PLATFORMS = {macho.PLATFORM_IOS: "ios", macho.PLATFORM_IOS_SIMULATOR: "iossimulator"}


def os_name(image: Image) -> str:
    return PLATFORMS.get(image.file.platform, "macosx")


class ImagePackets:
    def __init__(self, image_list: ImageList) -> None:
        self.image_list = image_list

    def on_qShlibInfoAddr(self, _: str) -> str:
        return f"{self.image_list.address:x}"

    def on_jGetDyldProcessState(self, _: str) -> str:
        return as_json({"process_state string": "dyld_process_state_" + self.image_list.state})

    def on_jGetLoadedDynamicLibrariesInfos(self, arguments: str) -> str:
        if arguments == ":":
            return "OK"
        known = {image.address: image for image in (*self.image_list.images, self.image_list.dyld)}
        wanted = json.loads(arguments[1:]).get("solib_addresses", known)
        return as_json({"images": [describe(known[addr]) for addr in wanted if addr in known]})


def describe(image: Image) -> dict[str, object]:
    file = image.file
    return {
        "load_address": image.address,
        "mod_date": 0,
        "pathname": image.path,
        "uuid": str(file.uuid).upper(),
        "min_version_os_name": os_name(image),
        "min_version_os_sdk": f"{file.min_os >> 16}.{file.min_os >> 8 & 0xFF}",
        "mach_header": {
            "magic": macho.MH_MAGIC_64,
            "cputype": macho.CPU_TYPES[file.arch],
            "cpusubtype": file.cpusubtype,
            "filetype": file.filetype,
            "flags": file.flags,
            "sizeof_mh_and_loadcmds": macho.HEADER_SIZE + file.sizeofcmds,
        },
        "segments": [segment._asdict() for segment in file.segments],
    }
