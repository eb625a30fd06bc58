; ModuleID = 'batch_copy.cu'
source_filename = "batch_copy.cu"
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

%struct.Batch = type { [256 x ptr], [256 x ptr], [256 x i64] }

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none)
define dso_local ptx_kernel void @batch_scale(i1 noundef zeroext %0, ptr noundef readonly byval(%struct.Batch) align 8 captures(none) %1) local_unnamed_addr #0 !dbg !12 {
  %3 = tail call i32 @llvm.nvvm.read.ptx.sreg.ctaid.y(), !dbg !15
  %4 = tail call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x(), !dbg !16
  %5 = tail call i32 @llvm.nvvm.read.ptx.sreg.ntid.x(), !dbg !20
  %6 = mul nuw nsw i32 %4, %5, !dbg !21
  %7 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.tid.x(), !dbg !22
  %8 = add nuw nsw i32 %6, %7, !dbg !25
  %9 = zext nneg i32 %8 to i64, !dbg !26
  %10 = getelementptr inbounds nuw i8, ptr %1, i64 4096, !dbg !27
  %11 = zext nneg i32 %3 to i64, !dbg !28
  %12 = getelementptr inbounds nuw i64, ptr %10, i64 %11, !dbg !28
  %13 = load i64, ptr %12, align 8, !dbg !28, !tbaa !29
  %14 = icmp sgt i64 %13, %9, !dbg !31
  br i1 %14, label %15, label %26, !dbg !31

15:                                               ; preds = %2
  %16 = getelementptr inbounds nuw ptr, ptr %1, i64 %11, !dbg !32
  %17 = load ptr, ptr %16, align 8, !dbg !32, !tbaa !33
  %18 = getelementptr inbounds nuw float, ptr %17, i64 %9, !dbg !32
  %19 = load float, ptr %18, align 4, !dbg !32, !tbaa !36
  %20 = fneg contract float %19, !dbg !38
  %21 = select contract i1 %0, float %20, float %19, !dbg !38
  %22 = getelementptr inbounds nuw i8, ptr %1, i64 2048, !dbg !39
  %23 = getelementptr inbounds nuw ptr, ptr %22, i64 %11, !dbg !40
  %24 = load ptr, ptr %23, align 8, !dbg !40, !tbaa !33
  %25 = getelementptr inbounds nuw float, ptr %24, i64 %9, !dbg !40
  store float %21, ptr %25, align 4, !dbg !41, !tbaa !36
  br label %26, !dbg !42

26:                                               ; preds = %15, %2
  ret void, !dbg !43
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 65535) i32 @llvm.nvvm.read.ptx.sreg.ctaid.y() #1

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 2147483647) i32 @llvm.nvvm.read.ptx.sreg.ctaid.x() #1

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 1, 1025) i32 @llvm.nvvm.read.ptx.sreg.ntid.x() #1

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.nvvm.read.ptx.sreg.tid.x() #1

attributes #0 = { mustprogress nofree noinline norecurse nosync nounwind willreturn memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="sm_89" "target-features"="+ptx88,+sm_89" "uniform-work-group-size"="true" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6}
!llvm.ident = !{!7}
!llvm.errno.tbaa = !{!8}

!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !1, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: true, runtimeVersion: 0, emissionKind: DebugDirectivesOnly, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "batch_copy.cu", directory: ".")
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
!12 = distinct !DISubprogram(name: "batch_scale", scope: !1, file: !1, line: 11, type: !13, scopeLine: 11, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!13 = !DISubroutineType(types: !14)
!14 = !{}
!15 = !DILocation(line: 12, column: 22, scope: !12)
!16 = !DILocation(line: 22, column: 10, scope: !17, inlinedAt: !19)
!17 = distinct !DISubprogram(name: "thread_index", scope: !18, file: !18, line: 21, type: !13, scopeLine: 21, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!18 = !DIFile(filename: "./prelude.h", directory: ".")
!19 = distinct !DILocation(line: 13, column: 17, scope: !12)
!20 = !DILocation(line: 22, column: 43, scope: !17, inlinedAt: !19)
!21 = !DILocation(line: 22, column: 41, scope: !17, inlinedAt: !19)
!22 = !DILocation(line: 20, column: 39, scope: !23, inlinedAt: !24)
!23 = distinct !DISubprogram(name: "lane", scope: !18, file: !18, line: 20, type: !13, scopeLine: 20, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!24 = distinct !DILocation(line: 22, column: 75, scope: !17, inlinedAt: !19)
!25 = !DILocation(line: 22, column: 73, scope: !17, inlinedAt: !19)
!26 = !DILocation(line: 14, column: 7, scope: !12)
!27 = !DILocation(line: 14, column: 17, scope: !12)
!28 = !DILocation(line: 14, column: 11, scope: !12)
!29 = !{!30, !30, i64 0}
!30 = !{!"long", !10, i64 0}
!31 = !DILocation(line: 14, column: 9, scope: !12)
!32 = !DILocation(line: 15, column: 25, scope: !12)
!33 = !{!34, !34, i64 0}
!34 = !{!"p1 float", !35, i64 0}
!35 = !{!"any pointer", !10, i64 0}
!36 = !{!37, !37, i64 0}
!37 = !{!"float", !10, i64 0}
!38 = !DILocation(line: 16, column: 27, scope: !12)
!39 = !DILocation(line: 16, column: 11, scope: !12)
!40 = !DILocation(line: 16, column: 5, scope: !12)
!41 = !DILocation(line: 16, column: 25, scope: !12)
!42 = !DILocation(line: 17, column: 3, scope: !12)
!43 = !DILocation(line: 18, column: 1, scope: !12)
