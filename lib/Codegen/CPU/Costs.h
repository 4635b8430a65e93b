//===- Costs.h - What the planner takes work to cost ----------------------===//

#ifndef RESIZE_LIB_CODEGEN_CPU_COSTS_H
#define RESIZE_LIB_CODEGEN_CPU_COSTS_H

namespace mlir::resize {

/// Rough cycles, on a core that loads and computes 32 bytes in each. A "vector"
/// is one of the outputs of a pass.
struct Costs {
  /// Blending rows: each tap of a vector, if the source is read as it is, and
  /// if it is computed or widened.
  double plainTap, computedTap;
  /// Each load or store of a vector of the ring.
  double ringAccess;

  double copyVector;
  /// Windows: each vector and each of its taps; then, for each tap, each window
  /// and each of the groups that it is loaded in.
  double windowsVector, windowsTap, window, windowGroup;
  /// Pairs: each vector, and each of its windows.
  double pairsVector, pairsWindow;
  double planesPixel;
  /// Dot: each vector and each of its outputs; then each four taps of those.
  double dotVector, dotOutput, dotQuad;
  /// Pixels: each pixel and each vector of its channels; then each tap of that,
  /// with up to four channels and with more.
  double pixel, pixelVector, narrowTap, wideTap;
  /// Blending a sample where it is read, relative to blending it with its row:
  /// with one channel, up to four, and more.
  double sparseScalar, sparseNarrow, sparseWide;

  /// A thread with less to do than this saves less than it costs to start.
  double thread;
};

/// Fitted to the workloads on AVX2. The other targets use it too.
constexpr Costs avx2Costs = {.plainTap = 1,
                             .computedTap = 2,
                             .ringAccess = 1,
                             .copyVector = 2,
                             .windowsVector = 2,
                             .windowsTap = 0.5,
                             .window = 1,
                             .windowGroup = 0.75,
                             .pairsVector = 4,
                             .pairsWindow = 3,
                             .planesPixel = 2,
                             .dotVector = 6,
                             .dotOutput = 0.5,
                             .dotQuad = 1.25,
                             .pixel = 1,
                             .pixelVector = 1,
                             .narrowTap = 1,
                             .wideTap = 1.5,
                             .sparseScalar = 3.2,
                             .sparseNarrow = 0.8,
                             .sparseWide = 1,
                             .thread = 20000};

} // namespace mlir::resize

#endif // RESIZE_LIB_CODEGEN_CPU_COSTS_H
