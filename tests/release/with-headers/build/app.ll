target triple = "x86_64-unknown-linux-gnu"

declare void @draw(ptr, i32)
declare float @length(double, double, i32)
declare i32 @widen(i8 zeroext)
declare { i64, i64, i64 } @make(i32)
declare double @scale(i64)

define float @main(ptr %shape, i8 %c, double %from, double %to) {
  call void @draw(ptr %shape, i32 1)
  %wide = call i32 @widen(i8 zeroext %c)
  %made = call { i64, i64, i64 } @make(i32 %wide)
  %first = extractvalue { i64, i64, i64 } %made, 0
  %scaled = call double @scale(i64 %first)
  %length = call float @length(double %from, double %scaled, i32 2)
  ret float %length
}
