# The libraries that `./dev bench` compares against.
channels: [conda-forge]
dependencies:
  - python=3.11
  - numpy=2
  - onnx=1.21
  - pillow=12
  - pytorch-cpu=2.10.0
  - torchvision=0.25
  - pip
  - pip:
      - cykooz-resizer==4.0.1
      - ipp==2026.1.0
      - iree-base-compiler==3.14.0
      - iree-base-runtime==3.14.0
      - onnxruntime==1.32.0
      - opencv-python-headless==5.1.0.95
      - openvino==2026.5.1
