#[repr(C)]
pub struct Box2 { left: f64, top: f64, right: f64, bottom: f64 }
#[repr(C)]
pub struct Point { x: f32, y: f32 }
#[repr(C)]
pub struct Range { start: i64, end: i64 }
#[repr(C)]
pub struct Rgb { r: u8, g: u8, b: u8 }

extern "C" {
    fn widen(offset: u8) -> i32;
    fn area(b: &Box2) -> f64;
    fn square(corner: Point, side: f64) -> Box2;
    fn length(r: Range) -> i64;
    fn red(colour: Rgb) -> u8;
}

#[no_mangle]
pub unsafe fn measure(offset: u8, corner: Point, span: Range, colour: Rgb) -> f64 {
    let side = widen(offset) as f64;
    let shape = square(corner, side);
    area(&shape) + length(span) as f64 + red(colour) as f64
}
