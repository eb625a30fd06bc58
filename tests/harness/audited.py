"""A small project for the tests of the audit report."""

from pathlib import Path

from scenes import TRIPLE

FILES = {
    "app.ll": f"""{TRIPLE}declare i32 @widen(i8)
declare void @draw(ptr byval([96 x i8]) align 8)
declare void @absent()
define void @main(ptr %p) {{
  call i32 @widen(i8 1)
  call void @draw(ptr byval([96 x i8]) align 8 %p)
  call void @draw(ptr byval([96 x i8]) align 8 %p)
  call void %p()
  call void asm "nop", ""()
  %known = select i1 true, ptr @absent, ptr @absent
  call void %known()
  ret void
}}
!llvm.ident = !{{!0}}
!0 = !{{!"rustc version 1.95.0"}}
""",
    "lib.ll": f"""{TRIPLE}define i32 @widen(i8 signext %c) {{ ret i32 0 }}
define void @draw(ptr byval([96 x i8]) align 8 %box) {{ ret void }}
define void @make(ptr sret([40 x i8]) %out, ptr byval([200 x i8]) %in) {{ ret void }}
""",
    "gpu.ll": """target triple = "nvptx64-nvidia-cuda"
declare void @escape(ptr)
define ptx_kernel void @kernel(i8 %flag, ptr byval([4 x i64]) align 8 %table) {
  store i64 0, ptr %table
  call void @escape(ptr null)
  ret void
}
""",
}
HOSTILE = '</pre><img src=x onerror="window.hit=1">`|\x1b[2J\u202e{{7*7}}'
HOSTILE_SHOWN = r'</pre><img src=x onerror="window.hit=1">`|\x1b[2J\u202e{{7*7}}'


def many_notes(count):
    functions = (f"define void @f{n}x(ptr sret(i8)) {{ ret void }}\n" for n in range(count))
    Path("many.ll").write_text(TRIPLE + "".join(functions))
    return "many.ll"
