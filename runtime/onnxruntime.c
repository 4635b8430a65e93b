//===- onnxruntime.c - Compiled regions as custom operators ---------------===//
//
// Like runtime.h, this is bitcode for x86-64 and AArch64 alike. It calls ONNX
// Runtime only through the table that it is given, and so links against none.
//
//===----------------------------------------------------------------------===//

#include "parallel.h"
#include "runtime.h"

#include <onnxruntime_c_api.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

/// That of ONNX Runtime 1.20.
enum { API_VERSION = 20 };

// lib/Driver/CustomOps.cpp fills these three in, field by field.

typedef struct Port {
  /// In quotes.
  const char *name;
  int64_t type, rank;
  /// Negative where it isn't fixed.
  const int64_t *shape;
} Port;

typedef struct Operator {
  /// A copy of `resizeInterface`. ONNX Runtime calls through it for as long as
  /// a session lives, so it is a constant.
  OrtCustomOp interface;
  const char *name;
  /// The region's `_shapes` and `_run_on`, with their arguments in an array.
  int32_t (*shapes)(void **);
  int32_t (*run)(void **);
  int64_t inputCount;
  /// The inputs, and then the output.
  const Port *ports;
} Operator;

typedef struct Library {
  const char *domain;
  /// The most tasks, or 0 for one for each processor.
  int64_t threads;
  int64_t count;
  const Operator *operators;
} Library;

extern const Library resizeLibrary;

/// One node of one session.
typedef struct Kernel {
  const OrtApi *ort;
  const Operator *op;
  int32_t threads;
} Kernel;

/// One run of it.
typedef struct Run {
  const OrtApi *ort;
  OrtKernelContext *context;
  /// The first failure.
  OrtStatus *status;
  char message[RESIZE_MESSAGE_SIZE];
} Run;

static bool holds(Run *run, OrtStatus *status) {
  if (!run->status)
    run->status = status;
  else if (status)
    run->ort->ReleaseStatus(status);
  return !run->status;
}

/// Takes the status of a region, whose message is in `run`.
static bool succeeds(Run *run, int32_t status) {
  OrtErrorCode code =
      status == RESIZE_INVALID_ARGUMENT ? ORT_INVALID_ARGUMENT : ORT_FAIL;
  return holds(run, status == RESIZE_OK
                        ? NULL
                        : run->ort->CreateStatus(code, run->message));
}

static void runTasks(void *context, ResizeTask *task, void *data,
                     size_t count) {
  Run *run = context;
  holds(run, run->ort->KernelContext_ParallelFor(run->context, task, count,
                                                 /*num_batch=*/0, data));
}

/// The library has no threads of its own.
void resize_get_pool(ResizePool *pool) { *pool = (ResizePool){.threads = 1}; }

static bool isStatic(const Port *port) {
  for (int64_t axis = 0; axis < port->rank; ++axis)
    if (port->shape[axis] < 0)
      return false;
  return true;
}

/// The region trusts what was fixed when it was compiled, and ONNX Runtime
/// checks that only for the model's own inputs.
static bool readShape(Run *run, const OrtTensorTypeAndShapeInfo *info,
                      const Port *port, int64_t *shape) {
  size_t rank = 0;
  if (!holds(run, run->ort->GetDimensionsCount(info, &rank)))
    return false;
  if ((int64_t)rank != port->rank) {
    snprintf(run->message, RESIZE_MESSAGE_SIZE,
             "input %s: the rank is %zu; the model needs %lld", port->name,
             rank, (long long)port->rank);
    return succeeds(run, RESIZE_INVALID_ARGUMENT);
  }
  if (!holds(run, run->ort->GetDimensions(info, shape, rank)))
    return false;
  for (size_t axis = 0; axis < rank; ++axis) {
    if (port->shape[axis] < 0 || port->shape[axis] == shape[axis])
      continue;
    snprintf(run->message, RESIZE_MESSAGE_SIZE,
             "input %s: dimension %zu is %lld; the model needs %lld",
             port->name, axis, (long long)shape[axis],
             (long long)port->shape[axis]);
    return succeeds(run, RESIZE_INVALID_ARGUMENT);
  }
  return true;
}

static bool readInput(Run *run, size_t index, const Port *port, void **data,
                      int64_t *shape) {
  const OrtApi *ort = run->ort;
  const OrtValue *value = NULL;
  OrtTensorTypeAndShapeInfo *info = NULL;
  if (!holds(run, ort->KernelContext_GetInput(run->context, index, &value)) ||
      !holds(run, ort->GetTensorTypeAndShape(value, &info)))
    return false;
  bool fits = readShape(run, info, port, shape);
  ort->ReleaseTensorTypeAndShapeInfo(info);
  return fits && holds(run, ort->GetTensorMutableData((OrtValue *)value, data));
}

/// `arguments` and `extents` have room for those of every port.
static void callRegion(Run *run, const Kernel *kernel, void **arguments,
                       int64_t *extents) {
  const Operator *op = kernel->op;
  ResizePool pool = {runTasks, run, kernel->threads};
  void **next = arguments;
  *next++ = &pool;
  const Port *port = op->ports;
  for (int64_t i = 0; i < op->inputCount; ++i, ++port) {
    if (!readInput(run, i, port, next++, extents))
      return;
    if (!isStatic(port))
      *next++ = extents;
    extents += port->rank;
  }
  next[0] = extents;
  next[1] = run->message;
  OrtValue *output = NULL;
  if (succeeds(run, op->shapes(arguments + 1)) &&
      holds(run, run->ort->KernelContext_GetOutput(run->context, 0, extents,
                                                   port->rank, &output)) &&
      holds(run, run->ort->GetTensorMutableData(output, next)))
    succeeds(run, op->run(arguments));
}

static OrtStatus *reportNoMemory(const OrtApi *ort) {
  return ort->CreateStatus(ORT_FAIL, "out of memory");
}

static OrtStatus *compute(void *state, OrtKernelContext *context) {
  const Kernel *kernel = state;
  const Operator *op = kernel->op;
  size_t arguments = 2 * op->inputCount + 3;
  size_t extents = 0;
  for (int64_t i = 0; i <= op->inputCount; ++i)
    extents += op->ports[i].rank;
  void *block = malloc(arguments * sizeof(void *) + extents * sizeof(int64_t));
  if (!block)
    return reportNoMemory(kernel->ort);
  Run run = {.ort = kernel->ort, .context = context};
  callRegion(&run, kernel, (void **)block,
             (int64_t *)((void **)block + arguments));
  free(block);
  return run.status;
}

static const Operator *asOperator(const OrtCustomOp *op) {
  return (const Operator *)op;
}

static OrtStatus *createKernel(const OrtCustomOp *op, const OrtApi *ort,
                               const OrtKernelInfo *info, void **state) {
  Kernel *kernel = malloc(sizeof *kernel);
  if (!kernel)
    return reportNoMemory(ort);
  // ONNX Runtime doesn't tell an operator how many threads it has.
  int32_t threads = resizeLibrary.threads;
  *kernel = (Kernel){ort, asOperator(op),
                     threads > 0 ? threads : resize_count_processors()};
  *state = kernel;
  return NULL;
}

static const char *getName(const OrtCustomOp *op) {
  return asOperator(op)->name;
}
static const char *getProvider(const OrtCustomOp *op) {
  return "CPUExecutionProvider";
}
static size_t countInputs(const OrtCustomOp *op) {
  return asOperator(op)->inputCount;
}
static size_t countOutputs(const OrtCustomOp *op) { return 1; }
static ONNXTensorElementDataType getInputType(const OrtCustomOp *op, size_t i) {
  return asOperator(op)->ports[i].type;
}
static ONNXTensorElementDataType getOutputType(const OrtCustomOp *op,
                                               size_t i) {
  return getInputType(op, countInputs(op));
}
static OrtCustomOpInputOutputCharacteristic isRequired(const OrtCustomOp *op,
                                                       size_t i) {
  return INPUT_OUTPUT_REQUIRED;
}
static OrtMemType getMemoryType(const OrtCustomOp *op, size_t i) {
  return OrtMemTypeDefault;
}
static int getOne(const OrtCustomOp *op) { return 1; }

const OrtCustomOp resizeInterface = {.version = API_VERSION,
                                     .GetName = getName,
                                     .GetExecutionProviderType = getProvider,
                                     .GetInputType = getInputType,
                                     .GetInputTypeCount = countInputs,
                                     .GetOutputType = getOutputType,
                                     .GetOutputTypeCount = countOutputs,
                                     .KernelDestroy = free,
                                     .GetInputCharacteristic = isRequired,
                                     .GetOutputCharacteristic = isRequired,
                                     .GetInputMemoryType = getMemoryType,
                                     .CreateKernelV2 = createKernel,
                                     .KernelComputeV2 = compute,
                                     .GetStartVersion = getOne,
                                     .GetEndVersion = getOne};

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern void *__dso_handle;
int __cxa_atexit(void (*handler)(OrtCustomOpDomain *),
                 OrtCustomOpDomain *domain, void *handle);

OrtStatus *RegisterCustomOps(OrtSessionOptions *options, const OrtApiBase *base)
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
{
  const OrtApi *ort = base->GetApi(API_VERSION);
  if (!ort)
    return base->GetApi(1)->CreateStatus(
        ORT_FAIL, "a library of resize-mlir needs ONNX Runtime 1.20 or later");
  if (resizeLibrary.count == 0)
    return NULL;
  OrtCustomOpDomain *domain = NULL;
  OrtStatus *status = ort->CreateCustomOpDomain(resizeLibrary.domain, &domain);
  if (status)
    return status;
  // The options only point to it, and keep the library loaded.
  __cxa_atexit(ort->ReleaseCustomOpDomain, domain, (void *)&__dso_handle);
  for (int64_t i = 0; i < resizeLibrary.count && !status; ++i)
    status =
        ort->CustomOpDomain_Add(domain, &resizeLibrary.operators[i].interface);
  return status ? status : ort->AddCustomOpDomain(options, domain);
}
