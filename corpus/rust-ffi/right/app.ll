; ModuleID = 'app.f7fe3a13ec1f8119-cgu.0'
source_filename = "app.f7fe3a13ec1f8119-cgu.0"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Function Attrs: nounwind nonlazybind uwtable
define noundef double @measure(i8 noundef %offset, float noundef %corner.0, float noundef %corner.1, i64 noundef %span.0, i64 noundef %span.1, i24 %0) unnamed_addr #0 !dbg !7 {
start:
  %.sroa.02 = alloca double, align 8
  %shape = alloca [32 x i8], align 8
  %_6 = tail call noundef i32 @widen(i8 noundef signext %offset) #2, !dbg !12
  %side = sitofp i32 %_6 to double, !dbg !12
  call void @llvm.lifetime.start.p0(ptr nonnull %.sroa.02), !dbg !13
  store float %corner.0, ptr %.sroa.02, align 8, !dbg !13
  %.sroa.02.4..sroa_idx = getelementptr inbounds nuw i8, ptr %.sroa.02, i64 4, !dbg !13
  store float %corner.1, ptr %.sroa.02.4..sroa_idx, align 4, !dbg !13
  %.sroa.02.0..sroa.02.0..sroa.02.0..sroa.02.0..sroa.02.0. = load double, ptr %.sroa.02, align 8, !dbg !13
  call void @llvm.lifetime.end.p0(ptr nonnull %.sroa.02), !dbg !13
  call void @square(ptr noalias noundef nonnull sret([32 x i8]) align 8 captures(address) dereferenceable(32) %shape, double %.sroa.02.0..sroa.02.0..sroa.02.0..sroa.02.0..sroa.02.0., double noundef %side) #2, !dbg !13
  %_9 = call noundef double @area(ptr noalias noundef nonnull byval([32 x i8]) align 8 captures(address) dereferenceable(32) %shape) #2, !dbg !15
  %.fca.0.insert = insertvalue { i64, i64 } poison, i64 %span.0, 0, !dbg !17
  %.fca.1.insert = insertvalue { i64, i64 } %.fca.0.insert, i64 %span.1, 1, !dbg !17
  %_11 = call noundef i64 @length({ i64, i64 } %.fca.1.insert) #2, !dbg !17
  %_10 = sitofp i64 %_11 to double, !dbg !17
  %_8 = fadd double %_9, %_10, !dbg !15
  %_13 = call noundef i8 @red(i24 %0) #2, !dbg !18
  %_12 = uitofp i8 %_13 to double, !dbg !18
  %_0 = fadd double %_8, %_12, !dbg !15
  ret double %_0, !dbg !19
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

; Function Attrs: nounwind nonlazybind uwtable
declare noundef i32 @widen(i8 noundef signext) unnamed_addr #0

; Function Attrs: nounwind nonlazybind uwtable
declare void @square(ptr dead_on_unwind noalias noundef writable sret([32 x i8]) align 8 captures(address) dereferenceable(32), double, double noundef) unnamed_addr #0

; Function Attrs: nounwind nonlazybind uwtable
declare noundef double @area(ptr noalias noundef byval([32 x i8]) align 8 captures(address) dereferenceable(32)) unnamed_addr #0

; Function Attrs: nounwind nonlazybind uwtable
declare noundef i64 @length({ i64, i64 }) unnamed_addr #0

; Function Attrs: nounwind nonlazybind uwtable
declare noundef i8 @red(i24) unnamed_addr #0

attributes #0 = { nounwind nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { nounwind }

!llvm.module.flags = !{!0, !1, !2, !3}
!llvm.ident = !{!4}
!llvm.dbg.cu = !{!5}

!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{i32 2, !"RtLibUseGOT", i32 1}
!2 = !{i32 7, !"Dwarf Version", i32 4}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !{!"rustc version 1.95.0 (59807616e 2026-04-14)"}
!5 = distinct !DICompileUnit(language: DW_LANG_Rust, file: !6, producer: "clang LLVM (rustc version 1.95.0 (59807616e 2026-04-14))", isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly, splitDebugInlining: false, nameTableKind: None)
!6 = !DIFile(filename: "app.rs/@/app.f7fe3a13ec1f8119-cgu.0", directory: ".")
!7 = distinct !DISubprogram(name: "measure", scope: !9, file: !8, line: 19, type: !10, scopeLine: 19, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!8 = !DIFile(filename: "app.rs", directory: ".", checksumkind: CSK_MD5, checksum: "3169b07db0d04a854755e8dde57e4c8b")
!9 = !DINamespace(name: "app", scope: null)
!10 = !DISubroutineType(types: !11)
!11 = !{}
!12 = !DILocation(line: 20, column: 16, scope: !7)
!13 = !DILocation(line: 21, column: 17, scope: !14)
!14 = distinct !DILexicalBlock(scope: !7, file: !8, line: 20, column: 5)
!15 = !DILocation(line: 22, column: 5, scope: !16)
!16 = distinct !DILexicalBlock(scope: !14, file: !8, line: 21, column: 5)
!17 = !DILocation(line: 22, column: 19, scope: !16)
!18 = !DILocation(line: 22, column: 41, scope: !16)
!19 = !DILocation(line: 23, column: 2, scope: !7)
