# The libraries that `./dev bench` compares against.
channels: [conda-forge]
dependencies:
  - python=3.11
  - numpy=2
  - onnx=1.21
  - onnxruntime=1.26.0=*cpu
  - pillow=12
  - py-opencv=4.13.0=headless*
  - pytorch-cpu=2.10.0
  - pip
  - pip:
      - iree-base-compiler==3.14.0
      - iree-base-runtime==3.14.0
      - openvino==2026.5.1
