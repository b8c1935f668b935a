"""Devices by what they are and where they are plugged in. The kernel's own names change between boots."""

from dataclasses import dataclass
from pathlib import Path

from sava_ros.errors import DeviceError

SYSFS = Path("/sys")
ARPHRD_CAN = "280"


@dataclass(frozen=True)
class UsbDevice:
    port: str
    product: str  # vendor:product
    serial: str
    node: Path


def _attribute(folder: Path, name: str) -> str:
    path = folder / name
    return path.read_text(errors="replace").strip() if path.is_file() else ""


def usb_device_of(path: Path) -> UsbDevice | None:
    """The USB device that a sysfs entry belongs to."""
    for folder in (path.resolve(), *path.resolve().parents):
        if vendor := _attribute(folder, "idVendor"):
            node = Path("/dev/bus/usb", *(_attribute(folder, name).zfill(3) for name in ("busnum", "devnum")))
            return UsbDevice(
                folder.name, f"{vendor}:{_attribute(folder, 'idProduct')}", _attribute(folder, "serial"), node
            )
    return None


def usb_devices(product: str) -> list[UsbDevice]:
    found = (usb_device_of(path.parent) for path in sorted(SYSFS.glob("bus/usb/devices/*/idVendor")))
    return [device for device in found if device and device.product == product]


def find_can_interface(adapter: str) -> str:
    """Today's name of the adapter with this serial number or on this port."""
    adapters = {
        path.name: device
        for path in sorted(SYSFS.glob("class/net/*"))
        if _attribute(path, "type") == ARPHRD_CAN and (device := usb_device_of(path))
    }
    matches = [name for name, device in adapters.items() if adapter in (device.serial, device.port)]
    if len(matches) == 1:
        return matches[0]
    seen = "; ".join(f"{name} has serial {d.serial or 'none'} on port {d.port}" for name, d in adapters.items())
    if matches:
        raise DeviceError(f"{adapter!r} fits several CAN links ({seen}); give each arm's adapter by its own port")
    raise DeviceError(f"no CAN adapter is {adapter!r} ({seen or 'none is plugged in'}); plug it in, or set `adapter`")
