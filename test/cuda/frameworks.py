"""As much of PyTorch and CuPy as a GPU model uses, on the stand-in's memory."""

import ctypes
from contextlib import contextmanager
from types import ModuleType, SimpleNamespace

import numpy as np


class Framework:
    """Has a current GPU, and a current stream for each."""

    def __init__(self, name, driver):
        self.name, self.driver = name, driver
        self.ordinal = 0
        self.is_full = False

        class Tensor(BaseTensor):
            framework = self

        self.Tensor = Tensor

    def stream(self, ordinal=None):
        return 0x5000 + (self.ordinal if ordinal is None else ordinal)

    @contextmanager
    def select(self, ordinal):
        before, self.ordinal = self.ordinal, ordinal
        try:
            yield
        finally:
            self.ordinal = before

    def tensor(self, array, ordinal=0):
        tensor = self.empty(array.shape, array.dtype, f"cuda:{ordinal}")
        tensor.numpy()[...] = array
        return tensor

    def empty(self, shape, dtype, device=None):
        if self.is_full:
            raise (RuntimeError if self.name == "torch" else MemoryError)("it is full")
        ordinal = int(device.removeprefix("cuda:")) if device else self.ordinal
        layout = np.empty(shape, dtype)
        return self.Tensor(
            layout, self.driver.allocate(layout.nbytes, ordinal), ordinal
        )

    def module(self):
        if self.name == "torch":
            cuda = SimpleNamespace(
                device=self.select,
                current_stream=lambda: SimpleNamespace(cuda_stream=self.stream()),
            )
            names = {"Tensor": self.Tensor, "float32": "float32"}
        else:
            cuda = SimpleNamespace(
                Device=self.select,
                get_current_stream=lambda: SimpleNamespace(ptr=self.stream()),
            )
            names = {"ndarray": self.Tensor}
        module = ModuleType(self.name)
        vars(module).update(cuda=cuda, empty=self.empty, **names)
        return module


class BaseTensor:
    """`layout` is an array with the tensor's type, shape and strides."""

    is_cuda = True
    requires_grad = False

    def __init__(self, layout, address, ordinal):
        self.layout, self.address = layout, address
        self.device = SimpleNamespace(index=ordinal, id=ordinal)

    def numpy(self):
        memory = self.framework.driver.memory
        return memory(self.address, self.layout.shape, self.layout.dtype)

    def __dlpack__(self, *, stream=None):
        if self.requires_grad or self.device.id != self.framework.ordinal:
            raise BufferError("can't export this tensor")
        # NumPy fills in the capsule, so its layout is not of our own making.
        capsule = self.layout.__dlpack__()
        get = ctypes.pythonapi.PyCapsule_GetPointer
        get.restype, get.argtypes = ctypes.c_void_p, [ctypes.py_object, ctypes.c_char_p]
        words = (ctypes.c_uint64 * 6).from_address(get(capsule, b"dltensor"))
        offset = min(self.address, 16)
        words[0], words[5] = self.address - offset, offset
        return capsule
