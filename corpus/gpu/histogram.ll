; ModuleID = 'histogram.cu'
source_filename = "histogram.cu"
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

%struct.Job = type { ptr, ptr, i32 }
%struct.Presets = type { [8 x %struct.Range] }
%struct.Range = type { float, float }

@_ZZ9histogramE7scratch = internal addrspace(3) global [256 x i32] undef, align 4

; Function Attrs: convergent mustprogress noinline norecurse nounwind
define dso_local ptx_kernel void @histogram(ptr noundef nonnull byval(%struct.Job) align 8 %0) local_unnamed_addr #0 !dbg !12 {
  call void @_Z11choose_binsR3JobPi(ptr noundef nonnull align 8 dereferenceable(24) %0, ptr noundef addrspacecast (ptr addrspace(3) @_ZZ9histogramE7scratch to ptr)) #4, !dbg !15
  %2 = tail call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x(), !dbg !16
  %3 = tail call i32 @llvm.nvvm.read.ptx.sreg.ntid.x(), !dbg !20
  %4 = mul nuw nsw i32 %2, %3, !dbg !21
  %5 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.tid.x(), !dbg !22
  %6 = add nuw nsw i32 %4, %5, !dbg !25
  %7 = getelementptr inbounds nuw i8, ptr %0, i64 16, !dbg !26
  %8 = load i32, ptr %7, align 8, !dbg !26, !tbaa !27
  %9 = icmp slt i32 %6, %8, !dbg !32
  br i1 %9, label %10, label %20, !dbg !32

10:                                               ; preds = %1
  %11 = getelementptr inbounds nuw i8, ptr %0, i64 8, !dbg !33
  %12 = load ptr, ptr %11, align 8, !dbg !33, !tbaa !34
  %13 = load ptr, ptr %0, align 8, !dbg !35, !tbaa !36
  %14 = zext nneg i32 %6 to i64, !dbg !37
  %15 = getelementptr inbounds nuw i8, ptr %13, i64 %14, !dbg !37
  %16 = load i8, ptr %15, align 1, !dbg !37, !tbaa !38
  %17 = zext i8 %16 to i64, !dbg !39
  %18 = getelementptr inbounds nuw i32, ptr %12, i64 %17, !dbg !39
  %19 = atomicrmw add ptr %18, i32 1 seq_cst, align 4, !dbg !40
  br label %20, !dbg !40

20:                                               ; preds = %10, %1
  ret void, !dbg !41
}

; Function Attrs: convergent nounwind
declare dso_local void @_Z11choose_binsR3JobPi(ptr noundef nonnull align 8 dereferenceable(24), ptr noundef) local_unnamed_addr #1

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: readwrite)
define dso_local ptx_kernel void @reset_ranges(ptr noundef readonly byval(%struct.Presets) align 4 captures(address) %0, ptr noundef writeonly captures(address) %1) local_unnamed_addr #2 !dbg !42 {
  %3 = tail call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x(), !dbg !43
  %4 = tail call i32 @llvm.nvvm.read.ptx.sreg.ntid.x(), !dbg !45
  %5 = mul nuw nsw i32 %3, %4, !dbg !46
  %6 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.tid.x(), !dbg !47
  %7 = add nuw nsw i32 %5, %6, !dbg !49
  %8 = and i32 %7, 7, !dbg !50
  %9 = zext nneg i32 %8 to i64, !dbg !51
  %10 = getelementptr inbounds nuw %struct.Range, ptr %0, i64 %9, !dbg !51
  %11 = zext nneg i32 %7 to i64, !dbg !52
  %12 = getelementptr inbounds nuw %struct.Range, ptr %1, i64 %11, !dbg !52
  %13 = icmp eq ptr %12, %10, !dbg !53
  br i1 %13, label %19, label %14, !dbg !53

14:                                               ; preds = %2
  %15 = getelementptr inbounds nuw i8, ptr %10, i64 4
  %16 = getelementptr inbounds nuw i8, ptr %12, i64 4
  %17 = load float, ptr %10, align 4, !dbg !56, !tbaa !57
  store float %17, ptr %12, align 4, !dbg !60, !tbaa !57
  %18 = load float, ptr %15, align 4, !dbg !61, !tbaa !62
  store float %18, ptr %16, align 4, !dbg !63, !tbaa !62
  br label %19, !dbg !64

19:                                               ; preds = %2, %14
  ret void, !dbg !65
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 2147483647) i32 @llvm.nvvm.read.ptx.sreg.ctaid.x() #3

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 1, 1025) i32 @llvm.nvvm.read.ptx.sreg.ntid.x() #3

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.nvvm.read.ptx.sreg.tid.x() #3

attributes #0 = { convergent mustprogress noinline norecurse nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="sm_89" "target-features"="+ptx88,+sm_89" "uniform-work-group-size"="true" }
attributes #1 = { convergent nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="sm_89" "target-features"="+ptx88,+sm_89" }
attributes #2 = { mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: readwrite) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="sm_89" "target-features"="+ptx88,+sm_89" "uniform-work-group-size"="true" }
attributes #3 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #4 = { convergent nounwind }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6}
!llvm.ident = !{!7}
!llvm.errno.tbaa = !{!8}

!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !1, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: true, runtimeVersion: 0, emissionKind: DebugDirectivesOnly, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "histogram.cu", directory: ".")
!2 = !{i32 7, !"Dwarf Version", i32 2}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !{i32 1, !"wchar_size", i32 4}
!5 = !{i32 4, !"nvvm-reflect-ftz", i32 0}
!6 = !{i32 7, !"frame-pointer", i32 2}
!7 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!8 = !{!9, !9, i64 0}
!9 = !{!"int", !10, i64 0}
!10 = !{!"omnipotent char", !11, i64 0}
!11 = !{!"Simple C++ TBAA"}
!12 = distinct !DISubprogram(name: "histogram", scope: !1, file: !1, line: 14, type: !13, scopeLine: 14, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!13 = !DISubroutineType(types: !14)
!14 = !{}
!15 = !DILocation(line: 16, column: 3, scope: !12)
!16 = !DILocation(line: 22, column: 10, scope: !17, inlinedAt: !19)
!17 = distinct !DISubprogram(name: "thread_index", scope: !18, file: !18, line: 21, type: !13, scopeLine: 21, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!18 = !DIFile(filename: "./prelude.h", directory: ".")
!19 = distinct !DILocation(line: 17, column: 17, scope: !12)
!20 = !DILocation(line: 22, column: 43, scope: !17, inlinedAt: !19)
!21 = !DILocation(line: 22, column: 41, scope: !17, inlinedAt: !19)
!22 = !DILocation(line: 20, column: 39, scope: !23, inlinedAt: !24)
!23 = distinct !DISubprogram(name: "lane", scope: !18, file: !18, line: 20, type: !13, scopeLine: 20, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!24 = distinct !DILocation(line: 22, column: 75, scope: !17, inlinedAt: !19)
!25 = !DILocation(line: 22, column: 73, scope: !17, inlinedAt: !19)
!26 = !DILocation(line: 18, column: 15, scope: !12)
!27 = !{!28, !9, i64 16}
!28 = !{!"_ZTS3Job", !29, i64 0, !31, i64 8, !9, i64 16}
!29 = !{!"p1 omnipotent char", !30, i64 0}
!30 = !{!"any pointer", !10, i64 0}
!31 = !{!"p1 int", !30, i64 0}
!32 = !DILocation(line: 18, column: 9, scope: !12)
!33 = !DILocation(line: 19, column: 32, scope: !12)
!34 = !{!28, !31, i64 8}
!35 = !DILocation(line: 19, column: 41, scope: !12)
!36 = !{!28, !29, i64 0}
!37 = !DILocation(line: 19, column: 37, scope: !12)
!38 = !{!10, !10, i64 0}
!39 = !DILocation(line: 19, column: 28, scope: !12)
!40 = !DILocation(line: 19, column: 5, scope: !12)
!41 = !DILocation(line: 20, column: 1, scope: !12)
!42 = distinct !DISubprogram(name: "reset_ranges", scope: !1, file: !1, line: 39, type: !13, scopeLine: 39, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!43 = !DILocation(line: 22, column: 10, scope: !17, inlinedAt: !44)
!44 = distinct !DILocation(line: 40, column: 17, scope: !42)
!45 = !DILocation(line: 22, column: 43, scope: !17, inlinedAt: !44)
!46 = !DILocation(line: 22, column: 41, scope: !17, inlinedAt: !44)
!47 = !DILocation(line: 20, column: 39, scope: !23, inlinedAt: !48)
!48 = distinct !DILocation(line: 22, column: 75, scope: !17, inlinedAt: !44)
!49 = !DILocation(line: 22, column: 73, scope: !17, inlinedAt: !44)
!50 = !DILocation(line: 41, column: 32, scope: !42)
!51 = !DILocation(line: 41, column: 15, scope: !42)
!52 = !DILocation(line: 41, column: 3, scope: !42)
!53 = !DILocation(line: 25, column: 14, scope: !54, inlinedAt: !55)
!54 = distinct !DISubprogram(name: "operator=", scope: !1, file: !1, line: 24, type: !13, scopeLine: 24, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!55 = distinct !DILocation(line: 41, column: 13, scope: !42)
!56 = !DILocation(line: 26, column: 19, scope: !54, inlinedAt: !55)
!57 = !{!58, !59, i64 0}
!58 = !{!"_ZTS5Range", !59, i64 0, !59, i64 4}
!59 = !{!"float", !10, i64 0}
!60 = !DILocation(line: 26, column: 11, scope: !54, inlinedAt: !55)
!61 = !DILocation(line: 27, column: 20, scope: !54, inlinedAt: !55)
!62 = !{!58, !59, i64 4}
!63 = !DILocation(line: 27, column: 12, scope: !54, inlinedAt: !55)
!64 = !DILocation(line: 28, column: 5, scope: !54, inlinedAt: !55)
!65 = !DILocation(line: 42, column: 1, scope: !42)
