"""Who takes part.

A contender's module has a `VERSION`, and `variants(job, threads, **options)`,
which yields each way that it might do the job. A variant may raise or compute
another picture: the harness keeps the fastest one whose output is right.
"""

from dataclasses import dataclass, field
from typing import Any, Literal

Role = Literal["ours", "peer", "floor"]


@dataclass(frozen=True)
class Contender:
    name: str
    role: Role
    module: str
    options: dict[str, Any] = field(default_factory=dict)
    # Whether it runs in the peers' environment, though its role is another.
    is_hosted: bool = False


CONTENDERS = {
    contender.name: contender
    for contender in (
        Contender("static", "ours", "ours"),
        Contender("dynamic", "ours", "ours", {"dynamic": True}),
        Contender("x86-64-v3", "ours", "ours", {"cpu": "x86-64-v3"}),
        Contender("ONNX Runtime", "peer", "ort"),
        Contender("OpenVINO", "peer", "vino"),
        Contender("PyTorch", "peer", "pytorch"),
        Contender("OpenCV", "peer", "opencv"),
        Contender("Pillow", "peer", "pillow"),
        Contender("IPP", "peer", "ipp"),
        Contender("fast_image_resize", "peer", "fir"),
        Contender("floor", "floor", "floor"),
    )
}

# A race of its own: another compiler, with and without our conversion.
IREE = {
    contender.name: contender
    for contender in (
        Contender("IREE's import", "peer", "iree"),
        Contender("our linalg", "ours", "iree", {"linalg": True}, is_hosted=True),
    )
}


def names(role: Role) -> list[str]:
    return [name for name, entry in CONTENDERS.items() if entry.role == role]
