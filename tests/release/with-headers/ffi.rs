#![allow(dead_code)]
use std::ffi::{c_int, c_long, c_void};

pub const MAX_SIDES: c_int = 6;

#[repr(C)]
pub struct Range {
    low: c_long,
    high: f64,
}

#[repr(C)]
pub struct Style {
    width: c_int,
    colour: c_int,
}

pub struct Pen {
    id: c_long,
    ink: c_long,
}

extern "C" {
    fn widen(c: u8) -> c_int;
    fn clip(range: *mut Range);
    fn restyle(style: *mut Style);
    fn refill(pen: *mut Pen);
    fn each(visit: extern "C" fn(c_int), data: *mut c_void);
    fn count(total: *mut u32) -> c_long;
    fn erase();
}
