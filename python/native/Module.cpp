//===- Module.cpp - The compiler, for the Python package ------------------===//

#include "Compile.h"
#include "Jobs.h"

#include "resize/Support/OutputFiles.h"
#include "tools/Commands.h"

#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/unique_ptr.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

using namespace mlir;
using namespace mlir::resize;

static StringRef view(const nb::bytes &bytes) {
  return {bytes.c_str(), bytes.size()};
}

/// Writes each path's contents, but over none of `inputs`.
static void
writeFiles(const std::vector<std::pair<nb::bytes, nb::bytes>> &contents,
           const std::vector<nb::bytes> &inputs) {
  auto check = [](llvm::Error error) {
    if (error)
      throw PythonError(toString(std::move(error)));
  };
  OutputFiles files(llvm::map_to_vector(
      inputs, [](const nb::bytes &path) { return view(path).str(); }));
  for (const auto &[path, data] : contents)
    check(files.add(view(path), view(data)));
  check(files.commit());
}

static nb::list describe(ArrayRef<Port> ports) {
  nb::list list;
  for (Port port : ports) {
    for (Dimension &dimension : port.shape)
      if (auto *name = std::get_if<std::string>(&dimension))
        *name = toUTF8(*name);
    list.append(nb::make_tuple(toUTF8(port.name), nameOf(port.type).data(),
                               port.shape, port.onHost));
  }
  return list;
}

/// Makes the process one of the commands.
[[noreturn]] static void become(const std::string &command,
                                const std::vector<nb::bytes> &arguments) {
  const std::map<std::string, int (*)(int, char **)> mains = {
      {"onnx-to-mlir", onnxToMLIRMain},
      {"resize-compile", resizeCompileMain},
      {"resize-opt", resizeOptMain}};
  std::vector<char *> argv;
  for (const nb::bytes &argument : arguments)
    argv.push_back(const_cast<char *>(argument.c_str()));
  argv.push_back(nullptr);
  std::exit(mains.at(command)(arguments.size(), argv.data()));
}

NB_MODULE(_native, m) {
  watchJobs();
  // What a daemon thread holds is never freed.
  nb::set_leak_warnings(false);
  m.attr("version") = RESIZE_VERSION;
  nb::exception<PythonError> error(m, "Error");
  error.attr("__module__") = "resize_mlir";
  error.attr("__doc__") = "A bad model, option, parameter or input.";

  nb::enum_<Target>(m, "Target")
      .value("CPU", Target::CPU)
      .value("CUDA", Target::CUDA)
      .value("EMULATED_CUDA", Target::EmulatedCUDA);

  nb::class_<Source>(m, "Source")
      .def("__init__",
           [](Source *self, nb::bytes data, bool isPath,
              decltype(ModelOptions::inputShapes) shapes,
              decltype(ModelOptions::inputValues) values, bool fractional) {
             new (self)
                 Source{std::move(data),
                        isPath,
                        {std::move(shapes), std::move(values), fractional}};
           })
      .def_ro("files", &Source::files)
      .def("to_mlir", &Source::toMLIR)
      .def("fold_to_mlir", &Source::foldToMLIR)
      .def("fold", &Source::fold)
      .def("report", &Source::report)
      .def("report_network", &Source::reportNetwork)
      .def("split_network", &Source::splitNetwork);

  using Shape = std::vector<int64_t>;
  nb::class_<Argument>(m, "Argument")
      .def_ro("value", &Argument::value)
      .def_ro("size", &Argument::bytes)
      .def_prop_ro("on_gpu", &Argument::isOnGPU)
      .def_prop_ro("address",
                   [](const Argument &self) {
                     return std::bit_cast<uintptr_t>(self.data);
                   })
      .def_prop_ro("shape", [](const Argument &self) {
        return Shape(self.shape.begin(), self.shape.end());
      });

  nb::class_<Executable>(m, "Executable")
      .def("run", &Executable::run, nb::arg("feeds").none(),
           nb::arg("out").none())
      .def("run_each", &Executable::runEach)
      .def("check_call", &Executable::checkCall, nb::arg("feeds").none(),
           nb::arg("out").none())
      .def(
          "take_input",
          [](const Executable &self, size_t i, nb::handle value,
             nb::handle isTensor) {
            Argument input;
            self.inputs.at(i).takeInput(input, value, /*mayView=*/false,
                                        isTensor);
            return input;
          },
          nb::arg(), nb::arg().none(), nb::arg())
      .def(
          "take_output",
          [](const Executable &self, size_t i, nb::handle value,
             const Shape &shape, const std::vector<Argument> &others,
             nb::handle isTensor) {
            Argument output;
            self.outputs.at(i).takeOutput(output, value, shape, others,
                                          isTensor);
            return output;
          },
          nb::arg(), nb::arg().none(), nb::arg(), nb::arg(), nb::arg())
      .def("make_output",
           [](const Executable &self, size_t i, const Shape &shape) {
             return self.outputs.at(i).makeOutput(shape);
           })
      .def("invoke",
           [](const Executable &self, bool isRun,
              const std::vector<uintptr_t> &addresses) {
             self.invoke(isRun, addresses);
           })
      .def_prop_ro("inputs",
                   [](const Executable &self) {
                     return describe(self.signature.inputs);
                   })
      .def_prop_ro("outputs", [](const Executable &self) {
        return describe(self.signature.outputs);
      });
  m.def("compile", compileIR);
  m.def("write_files", writeFiles);
  m.def("become", become);
}
