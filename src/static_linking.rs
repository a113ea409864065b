//! Leaves libc as the only shared library. Loading libgcc_s and libm would take a twelfth of the
//! time of a short run.
#![allow(unsafe_code)]

// The unwinder of libgcc_s.
#[link(name = "gcc_eh", kind = "static", modifiers = "-bundle,+whole-archive")]
unsafe extern "C" {}

// All that drawings and progress bars need of libm.
#[unsafe(no_mangle)]
extern "C" fn pow(base: f64, exponent: f64) -> f64 {
    libm::pow(base, exponent)
}

#[unsafe(no_mangle)]
extern "C" fn sin(angle: f64) -> f64 {
    libm::sin(angle)
}
