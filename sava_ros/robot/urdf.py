"""A robot's arms as a URDF, in the shapes that the guard keeps clear of the table. Fingers are not drawn."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np

from sava_ros.robot.chain import Capsule, Pose, load_chain
from sava_ros.robot.description import Robot


def _add(parent: Element, tag: str, **attributes: object) -> Element:
    def text(value: object) -> str:
        return " ".join(f"{x:.7g}" for x in value) if isinstance(value, tuple) else str(value)

    return SubElement(parent, tag, {name: text(value) for name, value in attributes.items()})


def _joint(root: Element, name: str, kind: str, parent: str, child: str, origin: Pose) -> Element:
    joint = _add(root, "joint", name=name, type=kind)
    _add(joint, "parent", link=parent)
    _add(joint, "child", link=child)
    _add(joint, "origin", xyz=origin.xyz, rpy=origin.rpy)
    return joint


def _link(root: Element, name: str, capsules: Iterable[Capsule] = ()) -> None:
    link = _add(root, "link", name=name)
    for capsule in capsules:
        (x, y, z), middle = np.subtract(capsule.end, capsule.start), np.add(capsule.end, capsule.start) / 2
        visual = _add(link, "visual")
        _add(visual, "origin", xyz=tuple(middle), rpy=(0, np.arctan2(np.hypot(x, y), z), np.arctan2(y, x)))
        _add(_add(visual, "geometry"), "cylinder", radius=capsule.radius, length=round(np.linalg.norm([x, y, z]), 5))
        _add(_add(visual, "material", name="shell"), "color", rgba=(0.85, 0.86, 0.88, 1))


def urdf_of(robot: Robot, bases: dict[str, Pose]) -> str:
    """Without `bases` the arms stand as they do in the simulator."""
    chain, root = load_chain(robot.name), Element("robot", name=robot.name)
    _link(root, "world")
    for group, base in (bases or chain.simulated_bases).items():
        _link(root, parent := f"{group}_base")
        _joint(root, f"{group}_mount", "fixed", "world", parent, base)
        for number, (origin, described) in enumerate(zip(chain.joints, robot.groups.get(group, ()), strict=False), 1):
            _link(root, child := f"{group}_link{number}", (c for c in chain.capsules if c.link == number))
            joint, parent = _joint(root, described.name, "revolute", parent, child, origin), child
            _add(joint, "axis", xyz=(0, 0, 1))
            _add(joint, "limit", lower=described.lower, upper=described.upper, velocity=described.max_speed, effort=0)
    indent(root)
    return tostring(root, "unicode")
