"""An antialiased Resize in OpenVINO's own model format."""

import numpy as np

from bench.job import Workload

_TYPES = {"float32": ("f32", "FP32"), "float16": ("f16", "FP16"), "uint8": ("u8", "U8")}
_MODES = {"linear": "bilinear_pillow", "cubic": "bicubic_pillow"}

_NETWORK = """<?xml version="1.0"?>
<net name="resize" version="11"><layers>
<layer id="0" name="x" type="Parameter" version="opset1">
  <data shape="{shape}" element_type="{type}"/>
  <output><port id="0" precision="{port}"/></output>
</layer>
<layer id="1" name="sizes" type="Const" version="opset1">
  <data element_type="i64" shape="{count}" offset="0" size="{bytes}"/>
  <output><port id="0" precision="I64"/></output>
</layer>
<layer id="2" name="axes" type="Const" version="opset1">
  <data element_type="i64" shape="{count}" offset="{bytes}" size="{bytes}"/>
  <output><port id="0" precision="I64"/></output>
</layer>
<layer id="3" name="resize" type="Interpolate" version="opset11">
  <data mode="{mode}" shape_calculation_mode="sizes" cube_coeff="{cubic_a}"/>
  <input><port id="0"/><port id="1"/><port id="2"/></input>
  <output><port id="3" precision="{port}"/></output>
</layer>
<layer id="4" name="y" type="Result" version="opset1">
  <input><port id="0"/></input>
</layer>
</layers><edges>
<edge from-layer="0" from-port="0" to-layer="3" to-port="0"/>
<edge from-layer="1" from-port="0" to-layer="3" to-port="1"/>
<edge from-layer="2" from-port="0" to-layer="3" to-port="2"/>
<edge from-layer="3" from-port="3" to-layer="4" to-port="0"/>
</edges></net>"""


def antialiased(workload: Workload) -> tuple[bytes, bytes]:
    """The network's XML and its weights."""
    axes = np.array(workload.axes, np.int64)
    sizes = np.array(workload.output, np.int64)[axes]
    element, port = _TYPES[workload.dtype]
    network = _NETWORK.format(
        shape=",".join(map(str, workload.input)),
        type=element,
        port=port,
        count=axes.size,
        bytes=axes.nbytes,
        mode=_MODES[workload.mode],
        cubic_a=workload.attributes.get("cubic_coeff_a", -0.75),
    )
    return network.encode(), sizes.tobytes() + axes.tobytes()
