use std::ffi::c_int;

#[repr(C)]
pub struct Options {
    pub level: c_int,
    pub window: c_int,
}

extern "C" {
    fn encode(options: &Options, written: *mut u32) -> c_int;
}
