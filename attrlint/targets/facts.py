"""The keys of a table in `rules/targets/`, with their defaults."""

from typing import Literal, NamedTuple

Widths = tuple[int, ...]
# The attributes that can change where a value travels.
Attribute = Literal[
    "byval", "byref", "sret", "inreg", "nest", "inalloca", "preallocated", "swiftself",
    "swifterror", "swiftasync",
]  # fmt: skip


class Target(NamedTuple):
    id: str
    name: str
    family: str
    # A triple, and flags, that make `llc` produce this variant.
    triple: str
    # Used when the module has no data layout.
    layout: str
    # Bytes in an integer register or a stack slot.
    word: int
    llc_flags: tuple[str, ...] = ()
    verified: bool = True
    # Whether a variant depends on the `target-abi` module flag, which `when` sees as `abi=NAME`.
    reads_abi_flag: bool = False

    # -- Where values travel --
    # A virtual machine has typed slots instead of registers: one a value, or one a parameter.
    slots: Literal["", "values", "parameters"] = ""
    int_registers: int = 0
    float_registers: int = 0
    # Floats of other widths travel as integers, or on the stack if listed in `stack_floats`.
    float_widths: Widths = (32, 64)
    stack_floats: Widths = ()
    # shadow: a float uses up integer slots too. leading: as shadow, and only until the first
    # integer. spill: floats move on to integer registers when theirs run out.
    floats: Literal["separate", "shadow", "leading", "spill"] = "separate"
    # How a float register holds a value. bytes: as memory does, so that a wider value's first
    # bytes can be read as a narrower one. overlaid: that too, and `float_registers` counts single
    # ones, of which a wider value takes several. boxed: a narrower value can be read as the first
    # bytes of a wider one, but not the reverse. Otherwise in a format of its own.
    float_format: Literal["", "bytes", "overlaid", "boxed"] = ""
    # An array of `float` uses up integer slots by its size, and not one for each element.
    packs_float_arrays: bool = False
    # Which registers hold vectors. results: float registers for a result, while an argument is
    # passed by address. lanes: each float of a vector travels by itself.
    vectors: Literal["integer", "float", "own", "results", "lanes"] = "integer"
    # How wide a vector they hold depends on each function's processor and features.
    vector_features: bool = False
    # A two-word value starts at an even register or slot.
    even_pairs: bool = False
    # It does so on the stack, though not in registers.
    even_stack_pairs: bool = False
    # A wide integer may start in registers and end on the stack.
    splits_wide_integers: bool = True
    # What goes wholly in registers or wholly on the stack. arrays: those of words or floats.
    # homogeneous: up to four floats of one type; and an array of words, once the stack is in use.
    keeps_whole: Literal["", "arrays", "homogeneous", "aggregates"] = ""
    # After such a value goes to the stack, later ones may take the registers that it left.
    backfills: bool = False
    # Stack arguments take their own size, not a word.
    packs_stack: bool = False
    # Scalars of more bits are passed by address; 0 for never.
    indirect_above: int = 0
    # So are such results.
    indirect_results: bool = False
    # Integers are not, but take as many words as they need.
    splits_any_integer: bool = False
    # A scalar of 128 bits goes on the stack at a multiple of 16.
    aligns_128_bits: bool = False
    callee_pops: bool = False
    # A result that needs more registers goes through a hidden `sret` pointer.
    int_results: int = 2
    float_results: int = 0
    # The most of both kinds together; 0 for no further limit.
    most_results: int = 0
    # Float results of these widths go on the x87 stack, which the caller must pop.
    x87_floats: Widths = ()
    # So do those of a result that come after this many; 0 for never.
    x87_after: int = 0
    # Front ends disagree on whether a small struct result is widened to a word.
    padded_results: bool = False
    # How `...` changes a call:
    #   flags-floats: the caller says whether float registers are in use
    #   copies-floats: extra floats are copied to integer registers
    #   save-area: the caller reserves stack for the register arguments
    #   integer, stack: extra arguments avoid float registers, or all registers
    #   all-integer, all-stack: so do the fixed ones
    #   buffer: extra arguments go in memory, whose address is one more argument
    variadic: Literal[
        "same", "flags-floats", "copies-floats", "save-area", "integer", "stack", "all-integer",
        "all-stack", "buffer",
    ] = "same"  # fmt: skip

    # -- What the places are called --
    # The registers in the order in which they are handed out; unnamed ones are numbered.
    int_names: str = ""
    float_names: str = ""
    vector_names: str = ""
    inreg_names: str = ""
    # Where they differ from those of arguments.
    int_result_names: str = ""
    float_result_names: str = ""
    # Entries such as `sret=x8`.
    dedicated_names: str = ""
    # Bytes from the stack pointer at a call to the first argument that has no register.
    stack_start: int = 0

    # -- What attributes do --
    # Integer widths at which the receiver relies on `signext` and `zeroext`.
    trusted_arguments: Widths = ()
    trusted_results: Widths = ()
    # Widths of arguments that a caller zero-extends even without `zeroext`.
    zero_extends_unmarked: Widths = ()
    # Those that it zero-extends too, but not at `-O0`.
    zero_extends_optimised: Widths = ()
    # A sender clears the upper bits of an `i1` even without it.
    masks_bools: bool = False
    # How a constant `i32` argument fills its register when it has neither attribute.
    unmarked_constants: Literal["", "signext", "zeroext"] = ""
    # stack, registers: the bytes are in the argument area, which may begin in registers.
    # pointer: the caller copies and passes an address.
    byval: Literal["stack", "registers", "pointer", "callee-copies", "ignored"] = "pointer"
    # Greater alignment moves nothing further; 0 for no limit.
    byval_max_align: int = 0
    aligns_byval_arrays: bool = True
    # What becomes of the bytes after an object's last whole word, if they belong in a register.
    # justified: a big-endian variant puts them at its end. lost: the back end leaves them out.
    byval_tail: Literal["", "justified", "lost"] = ""
    # returned: the callee hands the pointer back. popped: and pops it. sized: the size is checked.
    sret: Literal["plain", "returned", "popped", "sized"] = "plain"
    # registers, scalar: a separate set of registers, for integers or for everything.
    # justifies, packs: a narrow value moves within its word. with-sret: only beside `sret`.
    inreg: Literal["none", "registers", "scalar", "justifies", "packs", "with-sret"] = "none"
    inreg_registers: int = 0
    # Whether `justifies` and `packs` apply to results too.
    inreg_moves_results: bool = True
    # Attributes that have a location of their own.
    dedicated: tuple[Attribute, ...] = ()
    # Attributes that the back end refuses; also "variadic", and "stack" for stack arguments.
    rejected: tuple[Literal[Attribute, "variadic", "stack"], ...] = ()
    # Other names for the C convention.
    default_conventions: tuple[str, ...] = ()
    # For each convention, the keys that differ; `like` borrows another target's.
    conventions: tuple[tuple[str, tuple[tuple[str, object], ...]], ...] = ()

    # -- What C compilers emit --
    # Integer widths that carry an extension attribute.
    c_arguments: Widths = ()
    c_results: Widths = ()
    unsigned_int: Literal["zeroext", "signext"] = "zeroext"
    int_bits: int = 32
    long_bits: int = 32
    double_bits: int = 64
    has_libc: bool = True
    # Whether the library's POSIX names have POSIX's prototypes.
    has_posix: bool = True
    # clang marks every function `hidden`, so the mark says nothing about the interface.
    hidden_by_default: bool = False

    # -- GPUs --
    # Which back end's rules say what a kernel is and how it gets its parameters.
    kernels: Literal["", "nvptx", "amdgpu"] = ""
    # The back end takes each generic pointer that a kernel is given to point to global memory.
    global_kernel_pointers: bool = False
    # The host is OpenCL's, which has the driver allocate a kernel's shared-memory arguments.
    opencl_host: bool = False
    # The back end compiles no shader or other graphics convention.
    refuses_graphics: bool = False
