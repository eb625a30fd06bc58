; ModuleID = 'geometry.c'
source_filename = "geometry.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%struct.box = type { double, double, double, double }

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(none) uwtable
define dso_local range(i32 -128, 128) i32 @widen(i8 noundef signext %0) local_unnamed_addr #0 !dbg !13 {
  %2 = sext i8 %0 to i32, !dbg !16
  ret i32 %2, !dbg !17
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: read) uwtable
define dso_local double @area(ptr noundef readonly byval(%struct.box) align 8 captures(none) %0) local_unnamed_addr #1 !dbg !18 {
  %2 = getelementptr inbounds nuw i8, ptr %0, i64 16, !dbg !19
  %3 = load double, ptr %2, align 8, !dbg !19, !tbaa !20
  %4 = load double, ptr %0, align 8, !dbg !23, !tbaa !24
  %5 = fsub double %3, %4, !dbg !25
  %6 = getelementptr inbounds nuw i8, ptr %0, i64 24, !dbg !26
  %7 = load double, ptr %6, align 8, !dbg !26, !tbaa !27
  %8 = getelementptr inbounds nuw i8, ptr %0, i64 8, !dbg !28
  %9 = load double, ptr %8, align 8, !dbg !28, !tbaa !29
  %10 = fsub double %7, %9, !dbg !30
  %11 = fmul double %5, %10, !dbg !31
  ret double %11, !dbg !32
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: write) uwtable
define dso_local void @square(ptr dead_on_unwind noalias writable writeonly sret(%struct.box) align 8 captures(none) initializes((0, 32)) %0, <2 x float> %1, double noundef %2) local_unnamed_addr #2 !dbg !33 {
  %4 = extractelement <2 x float> %1, i64 0, !dbg !34
  %5 = fpext float %4 to double, !dbg !35
  store double %5, ptr %0, align 8, !dbg !36, !tbaa !24
  %6 = getelementptr inbounds nuw i8, ptr %0, i64 8, !dbg !37
  %7 = extractelement <2 x float> %1, i64 1, !dbg !38
  %8 = fpext float %7 to double, !dbg !39
  store double %8, ptr %6, align 8, !dbg !36, !tbaa !29
  %9 = getelementptr inbounds nuw i8, ptr %0, i64 16, !dbg !37
  %10 = fadd double %2, %5, !dbg !40
  store double %10, ptr %9, align 8, !dbg !36, !tbaa !20
  %11 = getelementptr inbounds nuw i8, ptr %0, i64 24, !dbg !37
  %12 = fadd double %2, %8, !dbg !41
  store double %12, ptr %11, align 8, !dbg !36, !tbaa !27
  ret void, !dbg !42
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(none) uwtable
define dso_local i64 @length(i64 %0, i64 %1) local_unnamed_addr #0 !dbg !43 {
  %3 = sub nsw i64 %1, %0, !dbg !44
  ret i64 %3, !dbg !45
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(none) uwtable
define dso_local zeroext i8 @red(i24 %0) local_unnamed_addr #0 !dbg !46 {
  %2 = trunc i24 %0 to i8
  ret i8 %2, !dbg !47
}

attributes #0 = { mustprogress nofree norecurse nosync nounwind willreturn memory(none) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: read) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: write) uwtable "min-legal-vector-width"="64" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6, !7}
!llvm.ident = !{!8}
!llvm.errno.tbaa = !{!9}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "geometry.c", directory: ".", checksumkind: CSK_MD5, checksum: "ef5f604372ccbbb55e2d3b681c1e5e3a")
!2 = !{i32 7, !"Dwarf Version", i32 5}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !{i32 1, !"wchar_size", i32 4}
!5 = !{i32 8, !"PIC Level", i32 2}
!6 = !{i32 7, !"PIE Level", i32 2}
!7 = !{i32 7, !"uwtable", i32 2}
!8 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!9 = !{!10, !10, i64 0}
!10 = !{!"int", !11, i64 0}
!11 = !{!"omnipotent char", !12, i64 0}
!12 = !{!"Simple C/C++ TBAA"}
!13 = distinct !DISubprogram(name: "widen", scope: !1, file: !1, line: 8, type: !14, scopeLine: 8, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!14 = !DISubroutineType(types: !15)
!15 = !{}
!16 = !DILocation(line: 8, column: 39, scope: !13, atomGroup: 1, atomRank: 2)
!17 = !DILocation(line: 8, column: 32, scope: !13, atomGroup: 1, atomRank: 1)
!18 = distinct !DISubprogram(name: "area", scope: !1, file: !1, line: 10, type: !14, scopeLine: 10, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!19 = !DILocation(line: 10, column: 39, scope: !18)
!20 = !{!21, !22, i64 16}
!21 = !{!"box", !22, i64 0, !22, i64 8, !22, i64 16, !22, i64 24}
!22 = !{!"double", !11, i64 0}
!23 = !DILocation(line: 10, column: 49, scope: !18)
!24 = !{!21, !22, i64 0}
!25 = !DILocation(line: 10, column: 45, scope: !18)
!26 = !DILocation(line: 10, column: 60, scope: !18)
!27 = !{!21, !22, i64 24}
!28 = !DILocation(line: 10, column: 71, scope: !18)
!29 = !{!21, !22, i64 8}
!30 = !DILocation(line: 10, column: 67, scope: !18)
!31 = !DILocation(line: 10, column: 55, scope: !18, atomGroup: 1, atomRank: 2)
!32 = !DILocation(line: 10, column: 29, scope: !18, atomGroup: 1, atomRank: 1)
!33 = distinct !DISubprogram(name: "square", scope: !1, file: !1, line: 12, type: !14, scopeLine: 12, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!34 = !DILocation(line: 13, column: 32, scope: !33, atomGroup: 1, atomRank: 3)
!35 = !DILocation(line: 13, column: 25, scope: !33, atomGroup: 1, atomRank: 2)
!36 = !DILocation(line: 13, column: 24, scope: !33, atomGroup: 1, atomRank: 1)
!37 = !DILocation(line: 13, column: 24, scope: !33)
!38 = !DILocation(line: 13, column: 42, scope: !33, atomGroup: 1, atomRank: 3)
!39 = !DILocation(line: 13, column: 35, scope: !33, atomGroup: 1, atomRank: 2)
!40 = !DILocation(line: 13, column: 54, scope: !33, atomGroup: 1, atomRank: 2)
!41 = !DILocation(line: 13, column: 71, scope: !33, atomGroup: 1, atomRank: 2)
!42 = !DILocation(line: 13, column: 5, scope: !33, atomGroup: 1, atomRank: 1)
!43 = distinct !DISubprogram(name: "length", scope: !1, file: !1, line: 16, type: !14, scopeLine: 16, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!44 = !DILocation(line: 16, column: 47, scope: !43, atomGroup: 1, atomRank: 2)
!45 = !DILocation(line: 16, column: 34, scope: !43, atomGroup: 1, atomRank: 1)
!46 = distinct !DISubprogram(name: "red", scope: !1, file: !1, line: 18, type: !14, scopeLine: 18, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!47 = !DILocation(line: 18, column: 34, scope: !46, atomGroup: 1, atomRank: 1)
