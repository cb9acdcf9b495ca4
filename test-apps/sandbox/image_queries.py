"""The questions about images that dyld and libmacho answer."""

from __future__ import annotations

from .hostcalls import export
from .image import Image
from .images import Images
from .integers import U32
from .memory import WRITE, Fault

# Indexed by dyld's _dyld_section_location_kind.
SECTION_KINDS = """
    __swift5_protos __swift5_proto __swift5_types __swift5_replace __swift5_replac2 __swift5_acfuncs
    __objc_imageinfo __objc_selrefs __objc_msgrefs __objc_classrefs __objc_superrefs
    __objc_protorefs __objc_classlist __objc_nlclslist __objc_stublist __objc_catlist
    __objc_catlist2 __objc_nlcatlist __objc_protolist __objc_fork_ok __objc_rawisa
"""


class ImageQueries:
    def __init__(self, images: Images) -> None:
        self.images, self.memory = images, images.memory
        self.section_kinds = SECTION_KINDS.split()

    def image(self, header: int) -> Image:
        if header not in self.images.by_address:
            raise Fault(header)
        return self.images.by_address[header]

    @export()
    def getsectiondata(self, header: int, segment: int, name: int, size: int) -> int:
        image = self.image(header)
        wanted = (self.memory.string_at(segment), self.memory.string_at(name))
        section = next((s for s in image.file.sections if (s.segment, s.name) == wanted), None)
        self.memory.store(size, section.size if section else 0)
        return section.addr + image.slide if section else 0

    @export()
    def getsectdatafromheader_64(self, header: int, segment: int, name: int, size: int) -> int:
        addr = self.getsectiondata(header, segment, name, size)
        return addr and addr - self.image(header).slide

    @export()
    def getsegmentdata(self, header: int, name: int, size: int) -> int:
        image, wanted = self.image(header), self.memory.string_at(name)
        segment = next((s for s in image.segments if s.name == wanted), None)
        self.memory.store(size, segment.vmsize if segment else 0)
        return segment.vmaddr + image.slide if segment else 0

    @export()
    def _dyld_lookup_section_info(self, header: int, handle: int, kind: int) -> tuple[int, int]:
        image = self.image(header)
        if kind & U32 >= len(self.section_kinds):
            return 0, -1
        section = image.file.section(self.section_kinds[kind & U32])
        return (section.addr + image.slide, section.size) if section else (0, 0)

    @export()
    def _dyld_get_image_slide(self, header: int) -> int:
        return self.image(header).slide

    @export("dyld_image_header_containing_address", "_dyld_get_dlopen_image_header")
    def dyld_image_header_containing_address(self, addr: int) -> int:
        image = self.images.at(addr)
        return image.address if image else 0

    @export()
    def dyld_image_path_containing_address(self, addr: int) -> int:
        image = self.images.at(addr)
        return self.memory.c_string(image.path) if image else 0

    @export()
    def _dyld_is_memory_immutable(self, addr: int) -> bool:
        """libobjc copies a name unless this promises that it stays."""
        image, region = self.images.at(addr), self.memory.region_at(addr)
        return bool(image and image.permanent and region and not region.prot & WRITE)

    @export()
    def _dyld_get_image_uuid(self, header: int, out: int) -> bool:
        self.memory.write(out, self.image(header).file.uuid.bytes)
        return True

    @export("_dyld_get_prog_image_header", "_NSGetMachExecuteHeader")
    def program_header(self) -> int:
        return self.images.main.address

    @export()
    def dyld_get_active_platform(self) -> int:
        return int(self.images.main.file.platform)
