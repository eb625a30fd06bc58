#[repr(C)]
struct Box {
    x: i64,
    y: i64,
    width: i64,
    height: i64,
}

extern "C" {
    #[cfg(feature = "plant")]
    fn area(shape: &Box) -> i64;
    #[cfg(not(feature = "plant"))]
    fn area(shape: Box) -> i64;
}

fn main() {
    let shape = Box { x: 0, y: 0, width: 3, height: 2 };
    #[cfg(feature = "plant")]
    let shape = &shape;
    let size = unsafe { area(shape) }; // the call at issue
    println!("{size}");
}
