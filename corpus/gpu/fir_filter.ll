; ModuleID = 'fir_filter.cu'
source_filename = "fir_filter.cu"
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

%struct.Filter = type { i32, float, [64 x float] }

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind memory(argmem: readwrite)
define dso_local ptx_kernel void @fir_inline(ptr noundef readonly byval(%struct.Filter) align 4 captures(none) %0, ptr noundef readonly captures(none) %1, ptr noundef writeonly captures(none) %2) local_unnamed_addr #0 !dbg !12 {
  %4 = tail call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x(), !dbg !15
  %5 = tail call i32 @llvm.nvvm.read.ptx.sreg.ntid.x(), !dbg !19
  %6 = mul nuw nsw i32 %4, %5, !dbg !20
  %7 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.tid.x(), !dbg !21
  %8 = add nuw nsw i32 %6, %7, !dbg !24
  %9 = load i32, ptr %0, align 4, !tbaa !25
  %10 = icmp sgt i32 %9, 0, !dbg !28
  br i1 %10, label %11, label %32, !dbg !29

11:                                               ; preds = %3
  %12 = getelementptr inbounds nuw i8, ptr %0, i64 8
  %13 = and i32 %9, 1, !dbg !29
  %14 = icmp eq i32 %9, 1, !dbg !29
  br i1 %14, label %19, label %15, !dbg !29

15:                                               ; preds = %11
  %16 = and i32 %9, 2147483646, !dbg !29
  br label %39, !dbg !29

17:                                               ; preds = %39
  %18 = icmp eq i32 %13, 0, !dbg !29
  br i1 %18, label %32, label %19, !dbg !29

19:                                               ; preds = %17, %11
  %20 = phi i32 [ 0, %11 ], [ %62, %17 ]
  %21 = phi float [ 0.000000e+00, %11 ], [ %61, %17 ]
  %22 = icmp ne i32 %13, 0, !dbg !29
  tail call void @llvm.assume(i1 %22), !dbg !29
  %23 = zext nneg i32 %20 to i64, !dbg !30
  %24 = getelementptr inbounds nuw float, ptr %12, i64 %23, !dbg !30
  %25 = load float, ptr %24, align 4, !dbg !30, !tbaa !31
  %26 = add nuw nsw i32 %20, %8, !dbg !32
  %27 = zext nneg i32 %26 to i64, !dbg !33
  %28 = getelementptr inbounds nuw float, ptr %1, i64 %27, !dbg !33
  %29 = load float, ptr %28, align 4, !dbg !33, !tbaa !31
  %30 = fmul contract float %25, %29, !dbg !34
  %31 = fadd contract float %21, %30, !dbg !35
  br label %32, !dbg !36

32:                                               ; preds = %19, %17, %3
  %33 = phi float [ 0.000000e+00, %3 ], [ %61, %17 ], [ %31, %19 ], !dbg !37
  %34 = getelementptr inbounds nuw i8, ptr %0, i64 4, !dbg !36
  %35 = load float, ptr %34, align 4, !dbg !36, !tbaa !38
  %36 = fmul contract float %33, %35, !dbg !39
  %37 = zext nneg i32 %8 to i64, !dbg !40
  %38 = getelementptr inbounds nuw float, ptr %2, i64 %37, !dbg !40
  store float %36, ptr %38, align 4, !dbg !41, !tbaa !31
  ret void, !dbg !42

39:                                               ; preds = %39, %15
  %40 = phi i32 [ 0, %15 ], [ %62, %39 ]
  %41 = phi float [ 0.000000e+00, %15 ], [ %61, %39 ]
  %42 = phi i32 [ 0, %15 ], [ %63, %39 ]
  %43 = zext nneg i32 %40 to i64, !dbg !30
  %44 = getelementptr inbounds nuw float, ptr %12, i64 %43, !dbg !30
  %45 = load float, ptr %44, align 4, !dbg !30, !tbaa !31
  %46 = add nuw nsw i32 %40, %8, !dbg !32
  %47 = zext nneg i32 %46 to i64, !dbg !33
  %48 = getelementptr inbounds nuw float, ptr %1, i64 %47, !dbg !33
  %49 = load float, ptr %48, align 4, !dbg !33, !tbaa !31
  %50 = fmul contract float %45, %49, !dbg !34
  %51 = fadd contract float %41, %50, !dbg !35
  %52 = or disjoint i32 %40, 1, !dbg !43
  %53 = zext nneg i32 %52 to i64, !dbg !30
  %54 = getelementptr inbounds nuw float, ptr %12, i64 %53, !dbg !30
  %55 = load float, ptr %54, align 4, !dbg !30, !tbaa !31
  %56 = add nuw nsw i32 %52, %8, !dbg !32
  %57 = zext nneg i32 %56 to i64, !dbg !33
  %58 = getelementptr inbounds nuw float, ptr %1, i64 %57, !dbg !33
  %59 = load float, ptr %58, align 4, !dbg !33, !tbaa !31
  %60 = fmul contract float %55, %59, !dbg !34
  %61 = fadd contract float %51, %60, !dbg !35
  %62 = add nuw nsw i32 %40, 2, !dbg !43
  %63 = add i32 %42, 2, !dbg !29
  %64 = icmp eq i32 %63, %16, !dbg !29
  br i1 %64, label %17, label %39, !dbg !29, !llvm.loop !44
}

; Function Attrs: convergent mustprogress noinline norecurse nounwind
define dso_local ptx_kernel void @fir_outlined(ptr noundef nonnull byval(%struct.Filter) align 4 %0, ptr noundef %1, ptr noundef writeonly captures(none) %2) local_unnamed_addr #1 !dbg !47 {
  %4 = tail call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x(), !dbg !48
  %5 = tail call i32 @llvm.nvvm.read.ptx.sreg.ntid.x(), !dbg !50
  %6 = mul nuw nsw i32 %4, %5, !dbg !51
  %7 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.tid.x(), !dbg !52
  %8 = add nuw nsw i32 %6, %7, !dbg !54
  %9 = zext nneg i32 %8 to i64, !dbg !55
  %10 = getelementptr inbounds nuw float, ptr %1, i64 %9, !dbg !55
  %11 = call contract noundef float @_Z8convolveRK6FilterPKf(ptr noundef nonnull align 4 dereferenceable(264) %0, ptr noundef %10) #5, !dbg !56
  %12 = getelementptr inbounds nuw float, ptr %2, i64 %9, !dbg !57
  store float %11, ptr %12, align 4, !dbg !58, !tbaa !31
  ret void, !dbg !59
}

; Function Attrs: convergent nounwind
declare dso_local noundef float @_Z8convolveRK6FilterPKf(ptr noundef nonnull align 4 dereferenceable(264), ptr noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress noinline norecurse nounwind
define dso_local ptx_kernel void @fir_grid_constant(ptr noundef nonnull byval(%struct.Filter) align 4 "nvvm.grid_constant" %0, ptr noundef %1, ptr noundef writeonly captures(none) %2) local_unnamed_addr #1 !dbg !60 {
  %4 = tail call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x(), !dbg !61
  %5 = tail call i32 @llvm.nvvm.read.ptx.sreg.ntid.x(), !dbg !63
  %6 = mul nuw nsw i32 %4, %5, !dbg !64
  %7 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.tid.x(), !dbg !65
  %8 = add nuw nsw i32 %6, %7, !dbg !67
  %9 = zext nneg i32 %8 to i64, !dbg !68
  %10 = getelementptr inbounds nuw float, ptr %1, i64 %9, !dbg !68
  %11 = call contract noundef float @_Z8convolveRK6FilterPKf(ptr noundef nonnull align 4 dereferenceable(264) %0, ptr noundef %10) #5, !dbg !69
  %12 = getelementptr inbounds nuw float, ptr %2, i64 %9, !dbg !70
  store float %11, ptr %12, align 4, !dbg !71, !tbaa !31
  ret void, !dbg !72
}

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind memory(argmem: readwrite)
define dso_local ptx_kernel void @fir_notch(ptr noundef byval(%struct.Filter) align 4 captures(none) %0, i32 noundef %1, ptr noundef readonly captures(none) %2, ptr noundef writeonly captures(none) %3) local_unnamed_addr #0 !dbg !73 {
  %5 = tail call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x(), !dbg !74
  %6 = tail call i32 @llvm.nvvm.read.ptx.sreg.ntid.x(), !dbg !76
  %7 = mul nuw nsw i32 %5, %6, !dbg !77
  %8 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.tid.x(), !dbg !78
  %9 = add nuw nsw i32 %7, %8, !dbg !80
  %10 = getelementptr inbounds nuw i8, ptr %0, i64 8, !dbg !81
  %11 = sext i32 %1 to i64, !dbg !82
  %12 = getelementptr inbounds float, ptr %10, i64 %11, !dbg !82
  store float 0.000000e+00, ptr %12, align 4, !dbg !83, !tbaa !31
  %13 = load i32, ptr %0, align 4, !tbaa !25
  %14 = icmp sgt i32 %13, 0, !dbg !84
  br i1 %14, label %15, label %35, !dbg !85

15:                                               ; preds = %4
  %16 = and i32 %13, 1, !dbg !85
  %17 = icmp eq i32 %13, 1, !dbg !85
  br i1 %17, label %22, label %18, !dbg !85

18:                                               ; preds = %15
  %19 = and i32 %13, 2147483646, !dbg !85
  br label %42, !dbg !85

20:                                               ; preds = %42
  %21 = icmp eq i32 %16, 0, !dbg !85
  br i1 %21, label %35, label %22, !dbg !85

22:                                               ; preds = %20, %15
  %23 = phi i32 [ 0, %15 ], [ %65, %20 ]
  %24 = phi float [ 0.000000e+00, %15 ], [ %64, %20 ]
  %25 = icmp ne i32 %16, 0, !dbg !85
  tail call void @llvm.assume(i1 %25), !dbg !85
  %26 = zext nneg i32 %23 to i64, !dbg !86
  %27 = getelementptr inbounds nuw float, ptr %10, i64 %26, !dbg !86
  %28 = load float, ptr %27, align 4, !dbg !86, !tbaa !31
  %29 = add nuw nsw i32 %23, %9, !dbg !87
  %30 = zext nneg i32 %29 to i64, !dbg !88
  %31 = getelementptr inbounds nuw float, ptr %2, i64 %30, !dbg !88
  %32 = load float, ptr %31, align 4, !dbg !88, !tbaa !31
  %33 = fmul contract float %28, %32, !dbg !89
  %34 = fadd contract float %24, %33, !dbg !90
  br label %35, !dbg !91

35:                                               ; preds = %22, %20, %4
  %36 = phi float [ 0.000000e+00, %4 ], [ %64, %20 ], [ %34, %22 ], !dbg !92
  %37 = getelementptr inbounds nuw i8, ptr %0, i64 4, !dbg !91
  %38 = load float, ptr %37, align 4, !dbg !91, !tbaa !38
  %39 = fmul contract float %36, %38, !dbg !93
  %40 = zext nneg i32 %9 to i64, !dbg !94
  %41 = getelementptr inbounds nuw float, ptr %3, i64 %40, !dbg !94
  store float %39, ptr %41, align 4, !dbg !95, !tbaa !31
  ret void, !dbg !96

42:                                               ; preds = %42, %18
  %43 = phi i32 [ 0, %18 ], [ %65, %42 ]
  %44 = phi float [ 0.000000e+00, %18 ], [ %64, %42 ]
  %45 = phi i32 [ 0, %18 ], [ %66, %42 ]
  %46 = zext nneg i32 %43 to i64, !dbg !86
  %47 = getelementptr inbounds nuw float, ptr %10, i64 %46, !dbg !86
  %48 = load float, ptr %47, align 4, !dbg !86, !tbaa !31
  %49 = add nuw nsw i32 %43, %9, !dbg !87
  %50 = zext nneg i32 %49 to i64, !dbg !88
  %51 = getelementptr inbounds nuw float, ptr %2, i64 %50, !dbg !88
  %52 = load float, ptr %51, align 4, !dbg !88, !tbaa !31
  %53 = fmul contract float %48, %52, !dbg !89
  %54 = fadd contract float %44, %53, !dbg !90
  %55 = or disjoint i32 %43, 1, !dbg !97
  %56 = zext nneg i32 %55 to i64, !dbg !86
  %57 = getelementptr inbounds nuw float, ptr %10, i64 %56, !dbg !86
  %58 = load float, ptr %57, align 4, !dbg !86, !tbaa !31
  %59 = add nuw nsw i32 %55, %9, !dbg !87
  %60 = zext nneg i32 %59 to i64, !dbg !88
  %61 = getelementptr inbounds nuw float, ptr %2, i64 %60, !dbg !88
  %62 = load float, ptr %61, align 4, !dbg !88, !tbaa !31
  %63 = fmul contract float %58, %62, !dbg !89
  %64 = fadd contract float %54, %63, !dbg !90
  %65 = add nuw nsw i32 %43, 2, !dbg !97
  %66 = add i32 %45, 2, !dbg !85
  %67 = icmp eq i32 %66, %19, !dbg !85
  br i1 %67, label %20, label %42, !dbg !85, !llvm.loop !98
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 2147483647) i32 @llvm.nvvm.read.ptx.sreg.ctaid.x() #3

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 1, 1025) i32 @llvm.nvvm.read.ptx.sreg.ntid.x() #3

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.nvvm.read.ptx.sreg.tid.x() #3

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write)
declare void @llvm.assume(i1 noundef) #4

attributes #0 = { mustprogress nofree noinline norecurse nosync nounwind memory(argmem: readwrite) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="sm_89" "target-features"="+ptx88,+sm_89" "uniform-work-group-size"="true" }
attributes #1 = { convergent mustprogress noinline norecurse nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="sm_89" "target-features"="+ptx88,+sm_89" "uniform-work-group-size"="true" }
attributes #2 = { convergent nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="sm_89" "target-features"="+ptx88,+sm_89" }
attributes #3 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #4 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write) }
attributes #5 = { convergent nounwind }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6}
!llvm.ident = !{!7}
!llvm.errno.tbaa = !{!8}

!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !1, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: true, runtimeVersion: 0, emissionKind: DebugDirectivesOnly, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "fir_filter.cu", directory: ".")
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
!12 = distinct !DISubprogram(name: "fir_inline", scope: !1, file: !1, line: 14, type: !13, scopeLine: 14, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!13 = !DISubroutineType(types: !14)
!14 = !{}
!15 = !DILocation(line: 22, column: 10, scope: !16, inlinedAt: !18)
!16 = distinct !DISubprogram(name: "thread_index", scope: !17, file: !17, line: 21, type: !13, scopeLine: 21, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!17 = !DIFile(filename: "./prelude.h", directory: ".")
!18 = distinct !DILocation(line: 15, column: 17, scope: !12)
!19 = !DILocation(line: 22, column: 43, scope: !16, inlinedAt: !18)
!20 = !DILocation(line: 22, column: 41, scope: !16, inlinedAt: !18)
!21 = !DILocation(line: 20, column: 39, scope: !22, inlinedAt: !23)
!22 = distinct !DISubprogram(name: "lane", scope: !17, file: !17, line: 20, type: !13, scopeLine: 20, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!23 = distinct !DILocation(line: 22, column: 75, scope: !16, inlinedAt: !18)
!24 = !DILocation(line: 22, column: 73, scope: !16, inlinedAt: !18)
!25 = !{!26, !9, i64 0}
!26 = !{!"_ZTS6Filter", !9, i64 0, !27, i64 4, !10, i64 8}
!27 = !{!"float", !10, i64 0}
!28 = !DILocation(line: 17, column: 21, scope: !12)
!29 = !DILocation(line: 17, column: 3, scope: !12)
!30 = !DILocation(line: 18, column: 12, scope: !12)
!31 = !{!27, !27, i64 0}
!32 = !DILocation(line: 18, column: 34, scope: !12)
!33 = !DILocation(line: 18, column: 29, scope: !12)
!34 = !DILocation(line: 18, column: 27, scope: !12)
!35 = !DILocation(line: 18, column: 9, scope: !12)
!36 = !DILocation(line: 19, column: 25, scope: !12)
!37 = !DILocation(line: 0, scope: !12)
!38 = !{!26, !27, i64 4}
!39 = !DILocation(line: 19, column: 16, scope: !12)
!40 = !DILocation(line: 19, column: 3, scope: !12)
!41 = !DILocation(line: 19, column: 10, scope: !12)
!42 = !DILocation(line: 20, column: 1, scope: !12)
!43 = !DILocation(line: 17, column: 37, scope: !12)
!44 = distinct !{!44, !29, !45, !46}
!45 = !DILocation(line: 18, column: 37, scope: !12)
!46 = !{!"llvm.loop.mustprogress"}
!47 = distinct !DISubprogram(name: "fir_outlined", scope: !1, file: !1, line: 23, type: !13, scopeLine: 23, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!48 = !DILocation(line: 22, column: 10, scope: !16, inlinedAt: !49)
!49 = distinct !DILocation(line: 24, column: 17, scope: !47)
!50 = !DILocation(line: 22, column: 43, scope: !16, inlinedAt: !49)
!51 = !DILocation(line: 22, column: 41, scope: !16, inlinedAt: !49)
!52 = !DILocation(line: 20, column: 39, scope: !22, inlinedAt: !53)
!53 = distinct !DILocation(line: 22, column: 75, scope: !16, inlinedAt: !49)
!54 = !DILocation(line: 22, column: 73, scope: !16, inlinedAt: !49)
!55 = !DILocation(line: 25, column: 32, scope: !47)
!56 = !DILocation(line: 25, column: 12, scope: !47)
!57 = !DILocation(line: 25, column: 3, scope: !47)
!58 = !DILocation(line: 25, column: 10, scope: !47)
!59 = !DILocation(line: 26, column: 1, scope: !47)
!60 = distinct !DISubprogram(name: "fir_grid_constant", scope: !1, file: !1, line: 29, type: !13, scopeLine: 30, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!61 = !DILocation(line: 22, column: 10, scope: !16, inlinedAt: !62)
!62 = distinct !DILocation(line: 31, column: 17, scope: !60)
!63 = !DILocation(line: 22, column: 43, scope: !16, inlinedAt: !62)
!64 = !DILocation(line: 22, column: 41, scope: !16, inlinedAt: !62)
!65 = !DILocation(line: 20, column: 39, scope: !22, inlinedAt: !66)
!66 = distinct !DILocation(line: 22, column: 75, scope: !16, inlinedAt: !62)
!67 = !DILocation(line: 22, column: 73, scope: !16, inlinedAt: !62)
!68 = !DILocation(line: 32, column: 32, scope: !60)
!69 = !DILocation(line: 32, column: 12, scope: !60)
!70 = !DILocation(line: 32, column: 3, scope: !60)
!71 = !DILocation(line: 32, column: 10, scope: !60)
!72 = !DILocation(line: 33, column: 1, scope: !60)
!73 = distinct !DISubprogram(name: "fir_notch", scope: !1, file: !1, line: 36, type: !13, scopeLine: 36, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!74 = !DILocation(line: 22, column: 10, scope: !16, inlinedAt: !75)
!75 = distinct !DILocation(line: 37, column: 17, scope: !73)
!76 = !DILocation(line: 22, column: 43, scope: !16, inlinedAt: !75)
!77 = !DILocation(line: 22, column: 41, scope: !16, inlinedAt: !75)
!78 = !DILocation(line: 20, column: 39, scope: !22, inlinedAt: !79)
!79 = distinct !DILocation(line: 22, column: 75, scope: !16, inlinedAt: !75)
!80 = !DILocation(line: 22, column: 73, scope: !16, inlinedAt: !75)
!81 = !DILocation(line: 38, column: 10, scope: !73)
!82 = !DILocation(line: 38, column: 3, scope: !73)
!83 = !DILocation(line: 38, column: 22, scope: !73)
!84 = !DILocation(line: 40, column: 21, scope: !73)
!85 = !DILocation(line: 40, column: 3, scope: !73)
!86 = !DILocation(line: 41, column: 12, scope: !73)
!87 = !DILocation(line: 41, column: 34, scope: !73)
!88 = !DILocation(line: 41, column: 29, scope: !73)
!89 = !DILocation(line: 41, column: 27, scope: !73)
!90 = !DILocation(line: 41, column: 9, scope: !73)
!91 = !DILocation(line: 42, column: 25, scope: !73)
!92 = !DILocation(line: 0, scope: !73)
!93 = !DILocation(line: 42, column: 16, scope: !73)
!94 = !DILocation(line: 42, column: 3, scope: !73)
!95 = !DILocation(line: 42, column: 10, scope: !73)
!96 = !DILocation(line: 43, column: 1, scope: !73)
!97 = !DILocation(line: 40, column: 37, scope: !73)
!98 = distinct !{!98, !85, !99, !46}
!99 = !DILocation(line: 41, column: 37, scope: !73)
