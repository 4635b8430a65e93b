//===- Costs.h - What the planner takes work to cost ----------------------===//

#ifndef RESIZE_LIB_CODEGEN_CPU_COSTS_H
#define RESIZE_LIB_CODEGEN_CPU_COSTS_H

#include <climits>

namespace mlir::resize {

/// Rough cycles. A "vector" is one of the outputs of a pass.
struct Costs {
  /// Blending rows: each tap of a vector, if the source is read as it is, and
  /// if it is computed or widened.
  double plainTap, computedTap;
  /// Each tap of a ring whose taps have more vectors than the nearest cache.
  double farTap, nearVectors;
  /// The vectors that overflow the caches of one core.
  int ownVectors;
  /// Storing a vector, and copying one to an output that streams.
  double store, streamedCopy;
  /// Starting to blend a row, and to resample one.
  double blendedRow, resampledRow;
  /// Each vector of a second row that is resampled together with the first.
  double secondVector;
  /// Finding a second output of those rows, and each vector of it.
  double twinRows, twinVector;

  double copyVector;
  /// Loading a window of a whole vector, or of one group; and each shuffle or
  /// select that picks from those.
  double wholeWindow, groupWindow, shuffle;
  /// Windows, besides those: each vector, and each of its taps.
  double windowsVector, windowsTap;
  double pairsVector, halvesVector;
  /// What `pairs` adds for an output that loads its own.
  double ownPair;
  double planesPixel;
  /// Dot: each vector and each of its outputs; then each four taps of those.
  double dotVector, dotOutput, dotQuad;
  /// Pixels: each pixel and each vector of its channels; then each tap of that,
  /// with up to four channels and with more.
  double pixel, pixelVector, narrowTap, wideTap;
  /// A pixel of whole vectors.
  double wholePixel;
  /// The vectors of a wide pixel that are read before those of the next tap.
  /// They are one vector to the vectorizer, which takes up to 128 lanes.
  int pixelRun;
  /// What more a pixel's vector costs if its taps are loops.
  double pixelLoops;
  /// Blending a sample where it is read, relative to blending it with its row:
  /// with one channel, up to four, and more.
  double sparseScalar, sparseNarrow, sparseWide;

  /// Halving both axes: each vector. Two rows of these least to most bytes are
  /// read quicker one after the other than side by side.
  double blocksVector;
  int leastNearBytes, mostNearBytes;

  /// Enlarging by whole factors: each vector.
  double periodicVector;

  /// An output that computes its own taps.
  double untabledOutput;

  /// A thread with less to do than this saves less than it costs to start.
  double thread;
};

/// Fitted on Zen 5.
constexpr Costs avx512Costs = {.plainTap = 0.6,
                               .computedTap = 1.5,
                               .farTap = 1.5,
                               .nearVectors = 256,
                               .ownVectors = 1 << 15,
                               .store = 1,
                               .streamedCopy = 4,
                               .blendedRow = 6,
                               .resampledRow = 2,
                               .secondVector = 0,
                               .twinRows = 5,
                               .twinVector = 2,
                               .copyVector = 1.5,
                               .wholeWindow = 1,
                               .groupWindow = 0.6,
                               .shuffle = 0.4,
                               .windowsVector = 1.2,
                               .windowsTap = 0.3,
                               .pairsVector = 2.5,
                               .halvesVector = 2,
                               .ownPair = 0.8,
                               .planesPixel = 2,
                               .dotVector = 6,
                               .dotOutput = 0.5,
                               .dotQuad = 1.25,
                               .pixel = 2,
                               .pixelVector = 1,
                               .narrowTap = 1,
                               .wideTap = 0.5,
                               .wholePixel = 0.5,
                               .pixelRun = 8,
                               .pixelLoops = 4,
                               .sparseScalar = 3.2,
                               .sparseNarrow = 0.8,
                               .sparseWide = 1,
                               .blocksVector = 6,
                               .leastNearBytes = 512,
                               .mostNearBytes = 1536,
                               .periodicVector = 2.5,
                               .untabledOutput = 20,
                               .thread = 20000};

/// Fitted to AVX2 code on the same. Narrower vectors use it too.
constexpr Costs avx2Costs = [] {
  Costs costs = avx512Costs;
  costs.farTap = 1.2;
  costs.nearVectors = 512;
  // Its loops are slower than their stores.
  costs.ownVectors = INT_MAX;
  costs.secondVector = 1.5;
  costs.pixelRun = 1;
  costs.dotVector = 3;
  costs.dotQuad = 1;
  costs.groupWindow = 0.9;
  costs.shuffle = 0.6;
  return costs;
}();

} // namespace mlir::resize

#endif // RESIZE_LIB_CODEGEN_CPU_COSTS_H
