// RUN: resize-opt %s --split-input-file --verify-diagnostics

func.func @neither(%x: tensor<4xf32>) {
  // expected-error @below {{neither scales nor sizes is given}}
  %y = resize.resize linear %x : tensor<4xf32> -> tensor<?xf32>
  return
}

// -----

func.func @neither_unranked(%x: tensor<*xf32>) {
  // expected-error @below {{neither scales nor sizes is given}}
  %y = resize.resize linear %x : tensor<*xf32> -> tensor<*xf32>
  return
}

// -----

func.func @both(%x: tensor<4xf32>, %scales: tensor<1xf32>, %sizes: tensor<1xi64>) {
  // expected-error @below {{both scales and sizes are given}}
  %y = resize.resize linear %x scales(%scales : tensor<1xf32>) sizes(%sizes : tensor<1xi64>) : tensor<4xf32> -> tensor<?xf32>
  return
}

// -----

func.func @count(%x: tensor<4xf32>, %sizes: tensor<2xi64>) {
  // expected-error @below {{sizes has 2 entries; it needs 1}}
  %y = resize.resize linear %x sizes(%sizes : tensor<2xi64>) : tensor<4xf32> -> tensor<?xf32>
  return
}

// -----

func.func @parameter_rank(%x: tensor<4xf32>, %sizes: tensor<i64>) {
  // expected-error @below {{sizes has rank 0; it must have rank 1}}
  %y = resize.resize linear %x sizes(%sizes : tensor<i64>) : tensor<4xf32> -> tensor<?xf32>
  return
}

// -----

func.func @parameter_type(%x: tensor<4xf32>, %scales: tensor<1xf64>) {
  // expected-error @below {{scales has element type 'f64'; it must be float32}}
  %y = resize.resize linear %x scales(%scales : tensor<1xf64>) : tensor<4xf32> -> tensor<?xf32>
  return
}

// -----

func.func @axis(%x: tensor<4xf32>, %sizes: tensor<1xi64>) {
  // expected-error @below {{axes has 1; an input of rank 1 allows -1 to 0}}
  %y = resize.resize linear %x sizes(%sizes : tensor<1xi64>) axes [1] : tensor<4xf32> -> tensor<?xf32>
  return
}

// -----

func.func @constant_scale(%x: tensor<4xf32>) {
  %scales = arith.constant dense<-2.0> : tensor<1xf32>
  // expected-error @below {{scales[0] is -2; a scale must be finite and positive}}
  %y = resize.resize linear %x scales(%scales : tensor<1xf32>) : tensor<4xf32> -> tensor<?xf32>
  return
}

// -----

func.func @result_shape(%x: tensor<4xf32>) {
  %sizes = arith.constant dense<8> : tensor<1xi64>
  // expected-error @below {{has result type 'tensor<9xf32>' but its operands give 'tensor<8xf32>'}}
  %y = resize.resize linear %x sizes(%sizes : tensor<1xi64>) : tensor<4xf32> -> tensor<9xf32>
  return
}

// -----

func.func @result_element(%x: tensor<4xf32>, %sizes: tensor<1xi64>) {
  // expected-error @below {{has input element type 'f32' but result element type 'f16'}}
  %y = resize.resize linear %x sizes(%sizes : tensor<1xi64>) : tensor<4xf32> -> tensor<?xf16>
  return
}

// -----

func.func @bool(%x: tensor<4xi1>, %sizes: tensor<1xi64>) {
  // expected-error @below {{mode 'cubic' can't interpolate bool}}
  %y = resize.resize cubic %x sizes(%sizes : tensor<1xi64>) : tensor<4xi1> -> tensor<?xi1>
  return
}

// -----

func.func @coefficient(%x: tensor<4xf32>, %sizes: tensor<1xi64>) {
  // expected-error @below {{it must be finite}}
  %y = resize.resize cubic %x sizes(%sizes : tensor<1xi64>) {cubic_coeff_a = 0x7F800000 : f32} : tensor<4xf32> -> tensor<?xf32>
  return
}

// -----

func.func @no_weights(%x: tensor<4xf32>, %firsts: tensor<8xi32>, %copied: i1, %init: tensor<8xf32>) {
  // expected-error @below {{on 1 axes needs 1 firsts, 1 weights and 1 flags}}
  %y = resize.resample linear %x axes [0] firsts(%firsts : tensor<8xi32>) copied(%copied) into(%init : tensor<8xf32>) : tensor<4xf32> -> tensor<8xf32>
  return
}

// -----

func.func @resample_axis(%x: tensor<4xf32>, %firsts: tensor<8xi32>, %copied: i1, %init: tensor<8xf32>) {
  // expected-error @below {{has axis 1; axes must increase and be below the rank, 1}}
  %y = resize.resample nearest %x axes [1] firsts(%firsts : tensor<8xi32>) copied(%copied) into(%init : tensor<8xf32>) : tensor<4xf32> -> tensor<8xf32>
  return
}

// -----

func.func @holes(%ok: i1) {
  // expected-error @below {{has 0 values for the 1}}
  resize.check %ok, "size {}"
  return
}

// -----

func.func @subgraph_names() {
  // expected-error @below {{has 2 subgraph names for 1 regions}}
  resize.onnx "If"() opset 19 subgraphs ["a", "b"] { resize.yield } : () -> ()
  return
}

// -----

func.func @contradiction(%x: tensor<4xf32>, %sizes: tensor<1xi64>) {
  // expected-error @below {{like 'opencv' decides antialias for mode 'linear'}}
  %0 = resize.resize linear %x sizes(%sizes : tensor<1xi64>) like opencv {antialias}
      : tensor<4xf32> -> tensor<?xf32>
  return
}

// -----

func.func @mode_that_the_library_lacks(%x: tensor<4xf32>, %sizes: tensor<1xi64>) {
  // expected-error @below {{like 'pytorch' has no mode 'lanczos'}}
  %0 = resize.resize lanczos %x sizes(%sizes : tensor<1xi64>) like pytorch
      : tensor<4xf32> -> tensor<?xf32>
  return
}

// -----

// expected-error @below {{it must list axes of that, in increasing order}}
func.func @strides(%x: tensor<4x4xf32> {resize.strided = array<i64: 1, 0>}) {
  return
}
