# What the wheels need besides the project's own environment.
channels: [conda-forge]
dependencies:
  - sysroot_linux-64=2.28  # the oldest glibc
  - zstd-static
  - libprotobuf=7.35.1  # protoc, of the version in sources.txt
  - python=3.12  # the oldest that has the stable ABI we use
  - pip
  - nanobind=2.12
  - scikit-build-core
  - numpy
  - auditwheel
  - patchelf
