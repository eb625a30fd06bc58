"""LLVM's vocabulary, from version 3 to 23."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


FLOAT_BITS = {
    "half": 16, "bfloat": 16, "float": 32, "double": 64,
    "x86_fp80": 80, "fp128": 128, "ppc_fp128": 128,
}  # fmt: skip
OTHER_TYPES = _words("label metadata token x86_mmx x86_amx opaque")

LINKAGES = _words("""
    private internal available_externally linkonce linkonce_odr weak weak_odr common appending
    extern_weak external linker_private linker_private_weak linkonce_odr_auto_hide
""")
GLOBAL_PREFIXES = _words("""
    dso_local dso_preemptable default hidden protected dllimport dllexport unnamed_addr
    local_unnamed_addr thread_local externally_initialized
""")
FAST_MATH = _words("fast nnan ninf nsz arcp contract afn reassoc")

# Numbers from llvm/IR/CallingConv.h, since `cc 8` and `fastcc` are one convention.
CONVENTIONS = {
    0: "ccc", 8: "fastcc", 9: "coldcc", 10: "ghccc", 12: "webkit_jscc", 13: "anyregcc",
    14: "preserve_mostcc", 15: "preserve_allcc", 16: "swiftcc", 17: "cxx_fast_tlscc",
    18: "tailcc", 19: "cfguard_checkcc", 20: "swifttailcc", 21: "preserve_nonecc",
    64: "x86_stdcallcc", 65: "x86_fastcallcc", 66: "arm_apcscc", 67: "arm_aapcscc",
    68: "arm_aapcs_vfpcc", 69: "msp430_intrcc", 70: "x86_thiscallcc", 71: "ptx_kernel",
    72: "ptx_device", 75: "spir_func", 76: "spir_kernel", 77: "intel_ocl_bicc",
    78: "x86_64_sysvcc", 79: "win64cc", 80: "x86_vectorcallcc", 81: "hhvmcc", 82: "hhvm_ccc",
    83: "x86_intrcc", 84: "avr_intrcc", 85: "avr_signalcc", 87: "amdgpu_vs", 88: "amdgpu_gs",
    89: "amdgpu_ps", 90: "amdgpu_cs", 91: "amdgpu_kernel", 92: "x86_regcallcc", 93: "amdgpu_hs",
    95: "amdgpu_ls", 96: "amdgpu_es", 97: "aarch64_vector_pcs", 98: "aarch64_sve_vector_pcs",
    100: "amdgpu_gfx", 102: "aarch64_sme_preservemost_from_x0",
    103: "aarch64_sme_preservemost_from_x2", 104: "amdgpu_cs_chain",
    105: "amdgpu_cs_chain_preserve", 106: "m68k_rtdcc", 107: "graalcc", 110: "riscv_vector_cc",
    111: "aarch64_sme_preservemost_from_x1", 124: "amdgpu_gfx_whole_wave",
}  # fmt: skip
CONVENTION_NAMES = frozenset(CONVENTIONS.values())

CASTS = _words("""
    trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp ptrtoint ptrtoaddr inttoptr bitcast
    addrspacecast
""")
# These write one type for two operands.
BINARY = _words("""
    add sub mul udiv sdiv urem srem shl lshr ashr and or xor fadd fsub fmul fdiv frem icmp fcmp
""")
# Opcodes that can also begin a constant expression.
EXPRESSIONS = (
    CASTS
    | BINARY
    | _words("getelementptr fneg select extractelement insertelement shufflevector")
    | _words("extractvalue insertvalue")
)
CALLS = _words("call invoke callbr")
TAIL_MARKERS = _words("tail musttail notail")
TERMINATORS = _words("""
    ret br switch indirectbr invoke callbr resume unreachable cleanupret catchret catchswitch unwind
""")
OPCODES = (
    EXPRESSIONS
    | CALLS
    | TERMINATORS
    | _words("alloca load store fence cmpxchg atomicrmw phi freeze va_arg")
    | _words("landingpad catchpad cleanuppad")
)
CONSTANTS = _words("true false null undef poison zeroinitializer none")
VALUE_WORDS = (
    CONSTANTS | EXPRESSIONS | _words("c asm blockaddress dso_local_equivalent no_cfi splat ptrauth")
)
TYPED_ATTRIBUTES = _words("byval byref inalloca preallocated sret elementtype")

STATEMENTS = _words("""
    define declare attributes target source_filename module deplibs uselistorder uselistorder_bb
""")
PARAMETER_ATTRIBUTES = TYPED_ATTRIBUTES | _words("""
    signext zeroext noext inreg nest noalias nocapture captures nonnull noundef returned align
    alignstack dereferenceable dereferenceable_or_null swiftself swifterror swiftasync immarg nofree
    readnone readonly writeonly writable initializes dead_on_unwind dead_on_return range nofpclass
    allocalign allocptr
""")
FUNCTION_ATTRIBUTES = _words("""
    allockind allocsize alwaysinline argmemonly builtin cold convergent hot inaccessiblememonly
    inaccessiblemem_or_argmemonly inlinehint jumptable memory minsize mustprogress naked nobuiltin
    nocallback nocf_check noduplicate noimplicitfloat noinline nomerge nonlazybind noprofile
    norecurse noredzone noreturn nosync nounwind null_pointer_is_valid optdebug optforfuzzing
    optnone optsize presplitcoroutine returns_twice safestack sanitize_address sanitize_hwaddress
    sanitize_memory sanitize_memtag sanitize_thread shadowcallstack speculatable
    speculative_load_hardening ssp sspreq sspstrong strictfp uwtable vscale_range willreturn
    coro_elide_safe coro_only_destroy_when_complete disable_sanitizer_instrumentation
    fn_ret_thunk_extern hybrid_patchable nocreateundeforpoison nodivergencesource nosanitize_bounds
    nosanitize_coverage sanitize_alloc_token sanitize_numerical_stability sanitize_realtime
    sanitize_realtime_blocking sanitize_type skipprofile denormal_fpenv noipa nooutline
""")
# What else can follow a line break in the middle of a statement.
CONTINUATIONS = _words("""
    to void ptr x vscale cc type global constant alias ifunc comdat any exactmatch largest
    nodeduplicate noduplicates samesize section partition gc prefix prologue personality addrspace
    triple datalayout distinct cleanup catch filter within from caller volatile atomic syncscope
    singlethread unordered monotonic acquire release acq_rel seq_cst inbounds inrange nuw nsw nusw
    exact disjoint nneg samesign eq ne ugt uge ult ule sgt sge slt sle oeq ogt oge olt ole one ord
    ueq une uno xchg nand max min umax umin fmax fmin sideeffect inteldialect code_model
    elementwise prefalign
""")
ORDERINGS = _words("unordered monotonic acquire release acq_rel seq_cst")

KNOWN = frozenset().union(
    OPCODES, TAIL_MARKERS, STATEMENTS, LINKAGES, GLOBAL_PREFIXES, FAST_MATH, CONVENTION_NAMES,
    PARAMETER_ATTRIBUTES, FUNCTION_ATTRIBUTES, CONTINUATIONS, VALUE_WORDS,
)  # fmt: skip
# Findings rest on these, so a word that is even roughly one of them is a mistake, not new syntax.
RELIED_ON = frozenset().union(
    CALLS, CONSTANTS, _words("tail musttail alloca load store ret br getelementptr ptr addrspace")
)
