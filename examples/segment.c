//===- segment.c - Runs a network with our kernels, from C ----------------===//
//
//   resize-compile examples/segment.onnxtxt --emit=onnxruntime -o fast.onnx
//   cc examples/segment.c -lonnxruntime -o segment
//
//===----------------------------------------------------------------------===//

#include <onnxruntime_c_api.h>
#include <stdio.h>
#include <stdlib.h>

static const OrtApi *ort;

static void check(OrtStatus *status) {
  if (!status)
    return;
  fprintf(stderr, "segment: %s\n", ort->GetErrorMessage(status));
  exit(EXIT_FAILURE);
}

int main(void) {
  ort = OrtGetApiBase()->GetApi(ORT_API_VERSION);
  OrtEnv *env;
  OrtSessionOptions *options;
  OrtSession *session;
  check(ort->CreateEnv(ORT_LOGGING_LEVEL_WARNING, "segment", &env));
  check(ort->CreateSessionOptions(&options));
  // This is all that differs from plain ONNX Runtime.
  check(ort->RegisterCustomOpsLibrary_V2(options, "./fast.so"));
  check(ort->CreateSession(env, "fast.onnx", options, &session));

  uint8_t pixels[] = {200, 0, 0, 200, 0, 0, 0, 0, 200, 0, 0, 200};
  const int64_t shape[] = {1, 1, 4, 3};
  OrtMemoryInfo *memory;
  OrtValue *photo;
  check(
      ort->CreateCpuMemoryInfo(OrtArenaAllocator, OrtMemTypeDefault, &memory));
  check(ort->CreateTensorWithDataAsOrtValue(
      memory, pixels, sizeof pixels, shape, 4,
      ONNX_TENSOR_ELEMENT_DATA_TYPE_UINT8, &photo));

  const char *input = "photo", *output = "labels";
  const OrtValue *inputs[] = {photo};
  OrtValue *result = NULL;
  int64_t *labels;
  check(ort->Run(session, NULL, &input, inputs, 1, &output, 1, &result));
  check(ort->GetTensorMutableData(result, (void **)&labels));
  printf("labels: %d %d %d %d\n", (int)labels[0], (int)labels[1],
         (int)labels[2], (int)labels[3]);

  ort->ReleaseValue(result);
  ort->ReleaseValue(photo);
  ort->ReleaseMemoryInfo(memory);
  ort->ReleaseSession(session);
  ort->ReleaseSessionOptions(options);
  ort->ReleaseEnv(env);
  return EXIT_SUCCESS;
}
