; ModuleID = 'ray_sphere.hip'
source_filename = "ray_sphere.hip"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

%struct.Sphere = type { float, float, float, float }

@__hip_cuid_ = addrspace(1) global i8 0
@llvm.compiler.used = appending addrspace(1) global [1 x ptr] [ptr addrspacecast (ptr addrspace(1) @__hip_cuid_ to ptr)], section "llvm.metadata"

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: write)
define hidden noundef zeroext i1 @_Z8hit_flatffRf(float noundef %0, float noundef %1, ptr noundef nonnull writeonly align 4 captures(none) dereferenceable(4) initializes((0, 4)) %2) local_unnamed_addr #0 !dbg !13 {
    #dbg_value(float %0, !20, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !25)
    #dbg_value(float %1, !21, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !25)
    #dbg_value(ptr %2, !22, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !25)
  %4 = fmul contract float %0, %0, !dbg !26
  %5 = fsub contract float %4, %1, !dbg !27
    #dbg_value(float %5, !23, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !25)
  %6 = fneg contract float %0, !dbg !28
  %7 = tail call contract float @llvm.sqrt.f32(float %5), !dbg !29
  %8 = fsub contract float %6, %7, !dbg !30
  store float %8, ptr %2, align 4, !dbg !31, !tbaa !32
  %9 = fcmp contract oge float %5, 0.000000e+00, !dbg !34
  ret i1 %9, !dbg !35
}

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.sqrt.f32(float) #1

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: write)
define hidden void @_Z5rootsffPU3AS5fS0_(float noundef %0, float noundef %1, ptr addrspace(5) noundef writeonly captures(none) initializes((0, 4)) %2, ptr addrspace(5) noundef writeonly captures(none) initializes((0, 4)) %3) local_unnamed_addr #0 !dbg !36 {
    #dbg_value(float %0, !42, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !47)
    #dbg_value(float %1, !43, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !47)
    #dbg_value(ptr addrspace(5) %2, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !47)
    #dbg_value(ptr addrspace(5) %3, !45, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !47)
  %5 = fmul contract float %0, %0, !dbg !48
  %6 = fsub contract float %5, %1, !dbg !49
  %7 = tail call contract float @llvm.sqrt.f32(float %6), !dbg !50
    #dbg_value(float %7, !46, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !47)
  %8 = fneg contract float %0, !dbg !51
  %9 = fsub contract float %8, %7, !dbg !52
  store float %9, ptr addrspace(5) %2, align 4, !dbg !53, !tbaa !32
  %10 = fsub contract float %7, %0, !dbg !54
  store float %10, ptr addrspace(5) %3, align 4, !dbg !55, !tbaa !32
  ret void, !dbg !56
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: write)
define hidden noundef zeroext i1 @_Z14hit_early_exitffPU3AS5f(float noundef %0, float noundef %1, ptr addrspace(5) noundef writeonly captures(none) %2) local_unnamed_addr #0 !dbg !57 {
    #dbg_value(float %0, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !65)
    #dbg_value(float %1, !62, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !65)
    #dbg_value(ptr addrspace(5) %2, !63, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !65)
  %4 = fmul contract float %0, %0, !dbg !66
  %5 = fsub contract float %4, %1, !dbg !67
    #dbg_value(float %5, !64, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !65)
  %6 = fcmp contract uge float %5, 0.000000e+00, !dbg !68
  br i1 %6, label %7, label %11, !dbg !68

7:                                                ; preds = %3
  %8 = fneg contract float %0
  %9 = tail call contract float @llvm.sqrt.f32(float %5)
  %10 = fsub contract float %8, %9
  store float %10, ptr addrspace(5) %2, align 4, !dbg !70, !tbaa !32
  br label %11, !dbg !71

11:                                               ; preds = %3, %7
  ret i1 %6, !dbg !72
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite)
define protected amdgpu_kernel void @trace(ptr addrspace(4) noundef readonly byref(%struct.Sphere) align 4 captures(none) %0, ptr addrspace(1) noundef readonly captures(none) %1, ptr addrspace(1) noundef writeonly captures(none) %2) local_unnamed_addr #2 !dbg !73 {
  %4 = load float, ptr addrspace(4) %0, align 4, !amdgpu.noclobber !94
  %5 = getelementptr inbounds nuw i8, ptr addrspace(4) %0, i64 4
  %6 = load float, ptr addrspace(4) %5, align 4, !amdgpu.noclobber !94
  %7 = getelementptr inbounds nuw i8, ptr addrspace(4) %0, i64 8
    #dbg_declare(ptr undef, !85, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !95)
    #dbg_value(ptr addrspace(1) %1, !86, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !96)
    #dbg_value(ptr addrspace(1) %2, !87, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !96)
  %8 = tail call i32 @llvm.amdgcn.workgroup.id.x(), !dbg !97
  %9 = shl i32 %8, 8, !dbg !103
  %10 = tail call noundef i32 @llvm.amdgcn.workitem.id.x(), !dbg !104
  %11 = add i32 %9, %10, !dbg !107
    #dbg_value(i32 %11, !88, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !96)
  %12 = sext i32 %11 to i64, !dbg !108
  %13 = getelementptr inbounds float, ptr addrspace(1) %1, i64 %12, !dbg !108
  %14 = load float, ptr addrspace(1) %13, align 4, !dbg !108, !tbaa !32
  %15 = fsub contract float %4, %14, !dbg !109
    #dbg_value(float %15, !91, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !96)
  %16 = fmul contract float %15, %15, !dbg !110
  %17 = fmul contract float %6, %6, !dbg !111
  %18 = fadd contract float %17, %16, !dbg !112
  %19 = load <2 x float>, ptr addrspace(4) %7, align 4
  %20 = fmul contract <2 x float> %19, %19, !dbg !113
  %21 = extractelement <2 x float> %20, i64 0, !dbg !114
  %22 = fadd contract float %21, %18, !dbg !116
    #dbg_value(float poison, !92, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !96)
    #dbg_value(float poison, !20, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !117)
    #dbg_value(float poison, !21, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !117)
    #dbg_value(ptr poison, !22, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !117)
  %23 = extractelement <2 x float> %20, i64 1, !dbg !114
  %24 = fsub contract float %23, %22, !dbg !114
  %25 = fadd contract float %21, %24, !dbg !114
    #dbg_value(float %25, !23, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !117)
  %26 = tail call contract float @llvm.sqrt.f32(float %25), !dbg !118
  %27 = extractelement <2 x float> %19, i64 0, !dbg !119
  %28 = fsub contract float %27, %26, !dbg !119
  %29 = fcmp contract oge float %25, 0.000000e+00, !dbg !120
  %30 = select contract i1 %29, float %28, float -1.000000e+00, !dbg !121
  %31 = getelementptr inbounds float, ptr addrspace(1) %2, i64 %12, !dbg !122
  store float %30, ptr addrspace(1) %31, align 4, !dbg !123, !tbaa !32
  ret void, !dbg !124
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.amdgcn.workgroup.id.x() #3

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #3

attributes #0 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: write) "amdgpu-agpr-alloc"="0" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" "target-features"="+16-bit-insts,+atomic-buffer-global-pk-add-f16-insts,+atomic-fadd-rtn-insts,+atomic-fmin-fmax-global-f64,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dl-insts,+dot1-insts,+dot10-insts,+dot2-insts,+dot3-insts,+dot4-insts,+dot5-insts,+dot6-insts,+dot7-insts,+dpp,+gfx8-insts,+gfx9-insts,+gfx90a-insts,+lerp-inst,+mai-insts,+qsad-insts,+s-memrealtime,+s-memtime-inst,+sad-insts,+wavefrontsize64" "uniform-work-group-size"="false" }
attributes #1 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite) "amdgpu-agpr-alloc"="0" "amdgpu-flat-work-group-size"="1,1024" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" "target-features"="+16-bit-insts,+atomic-buffer-global-pk-add-f16-insts,+atomic-fadd-rtn-insts,+atomic-fmin-fmax-global-f64,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dl-insts,+dot1-insts,+dot10-insts,+dot2-insts,+dot3-insts,+dot4-insts,+dot5-insts,+dot6-insts,+dot7-insts,+dpp,+gfx8-insts,+gfx9-insts,+gfx90a-insts,+lerp-inst,+mai-insts,+qsad-insts,+s-memrealtime,+s-memtime-inst,+sad-insts,+wavefrontsize64" "uniform-work-group-size"="true" }
attributes #3 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6, !7}
!llvm.ident = !{!8}
!llvm.errno.tbaa = !{!9}

!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !1, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "ray_sphere.hip", directory: ".", checksumkind: CSK_MD5, checksum: "5fca1ab3a5bc55f2869b90f5e5e28984")
!2 = !{i32 1, !"amdhsa_code_object_version", i32 600}
!3 = !{i32 1, !"amdgpu_printf_kind", !"hostcall"}
!4 = !{i32 7, !"Dwarf Version", i32 5}
!5 = !{i32 2, !"Debug Info Version", i32 3}
!6 = !{i32 1, !"wchar_size", i32 4}
!7 = !{i32 8, !"PIC Level", i32 2}
!8 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!9 = !{!10, !10, i64 0}
!10 = !{!"int", !11, i64 0}
!11 = !{!"omnipotent char", !12, i64 0}
!12 = !{!"Simple C++ TBAA"}
!13 = distinct !DISubprogram(name: "hit_flat", linkageName: "_Z8hit_flatffRf", scope: !1, file: !1, line: 12, type: !14, scopeLine: 12, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !19)
!14 = !DISubroutineType(types: !15)
!15 = !{!16, !17, !17, !18}
!16 = !DIBasicType(name: "bool", size: 8, encoding: DW_ATE_boolean)
!17 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)
!18 = !DIDerivedType(tag: DW_TAG_reference_type, baseType: !17, size: 64, dwarfAddressSpace: 1)
!19 = !{!20, !21, !22, !23}
!20 = !DILocalVariable(name: "b", arg: 1, scope: !13, file: !1, line: 12, type: !17)
!21 = !DILocalVariable(name: "c", arg: 2, scope: !13, file: !1, line: 12, type: !17)
!22 = !DILocalVariable(name: "distance", arg: 3, scope: !13, file: !1, line: 12, type: !18)
!23 = !DILocalVariable(name: "discriminant", scope: !13, file: !1, line: 13, type: !24)
!24 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !17)
!25 = !DILocation(line: 0, scope: !13)
!26 = !DILocation(line: 13, column: 32, scope: !13)
!27 = !DILocation(line: 13, column: 36, scope: !13)
!28 = !DILocation(line: 14, column: 14, scope: !13)
!29 = !DILocation(line: 14, column: 19, scope: !13)
!30 = !DILocation(line: 14, column: 17, scope: !13)
!31 = !DILocation(line: 14, column: 12, scope: !13)
!32 = !{!33, !33, i64 0}
!33 = !{!"float", !11, i64 0}
!34 = !DILocation(line: 15, column: 23, scope: !13)
!35 = !DILocation(line: 15, column: 3, scope: !13)
!36 = distinct !DISubprogram(name: "roots", linkageName: "_Z5rootsffPU3AS5fS0_", scope: !1, file: !1, line: 20, type: !37, scopeLine: 20, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !41)
!37 = !DISubroutineType(types: !38)
!38 = !{null, !17, !17, !39, !39}
!39 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !40, size: 32, dwarfAddressSpace: 5)
!40 = !DIDerivedType(tag: DW_TAG_typedef, name: "PrivateFloat", file: !1, line: 5, baseType: !17)
!41 = !{!42, !43, !44, !45, !46}
!42 = !DILocalVariable(name: "b", arg: 1, scope: !36, file: !1, line: 20, type: !17)
!43 = !DILocalVariable(name: "c", arg: 2, scope: !36, file: !1, line: 20, type: !17)
!44 = !DILocalVariable(name: "near", arg: 3, scope: !36, file: !1, line: 20, type: !39)
!45 = !DILocalVariable(name: "far", arg: 4, scope: !36, file: !1, line: 20, type: !39)
!46 = !DILocalVariable(name: "root", scope: !36, file: !1, line: 21, type: !24)
!47 = !DILocation(line: 0, scope: !36)
!48 = !DILocation(line: 21, column: 40, scope: !36)
!49 = !DILocation(line: 21, column: 44, scope: !36)
!50 = !DILocation(line: 21, column: 22, scope: !36)
!51 = !DILocation(line: 22, column: 11, scope: !36)
!52 = !DILocation(line: 22, column: 14, scope: !36)
!53 = !DILocation(line: 22, column: 9, scope: !36)
!54 = !DILocation(line: 23, column: 13, scope: !36)
!55 = !DILocation(line: 23, column: 8, scope: !36)
!56 = !DILocation(line: 24, column: 1, scope: !36)
!57 = distinct !DISubprogram(name: "hit_early_exit", linkageName: "_Z14hit_early_exitffPU3AS5f", scope: !1, file: !1, line: 27, type: !58, scopeLine: 27, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !60)
!58 = !DISubroutineType(types: !59)
!59 = !{!16, !17, !17, !39}
!60 = !{!61, !62, !63, !64}
!61 = !DILocalVariable(name: "b", arg: 1, scope: !57, file: !1, line: 27, type: !17)
!62 = !DILocalVariable(name: "c", arg: 2, scope: !57, file: !1, line: 27, type: !17)
!63 = !DILocalVariable(name: "distance", arg: 3, scope: !57, file: !1, line: 27, type: !39)
!64 = !DILocalVariable(name: "discriminant", scope: !57, file: !1, line: 28, type: !24)
!65 = !DILocation(line: 0, scope: !57)
!66 = !DILocation(line: 28, column: 32, scope: !57)
!67 = !DILocation(line: 28, column: 36, scope: !57)
!68 = !DILocation(line: 29, column: 20, scope: !69)
!69 = distinct !DILexicalBlock(scope: !57, file: !1, line: 29, column: 7)
!70 = !DILocation(line: 31, column: 13, scope: !57)
!71 = !DILocation(line: 32, column: 3, scope: !57)
!72 = !DILocation(line: 33, column: 1, scope: !57)
!73 = distinct !DISubprogram(name: "trace", scope: !1, file: !1, line: 36, type: !74, scopeLine: 36, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !84)
!74 = !DISubroutineType(types: !75)
!75 = !{null, !76, !82, !83}
!76 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Sphere", file: !1, line: 7, size: 128, flags: DIFlagTypePassByValue, elements: !77, identifier: "_ZTS6Sphere")
!77 = !{!78, !79, !80, !81}
!78 = !DIDerivedType(tag: DW_TAG_member, name: "x", scope: !76, file: !1, line: 8, baseType: !17, size: 32)
!79 = !DIDerivedType(tag: DW_TAG_member, name: "y", scope: !76, file: !1, line: 8, baseType: !17, size: 32, offset: 32)
!80 = !DIDerivedType(tag: DW_TAG_member, name: "z", scope: !76, file: !1, line: 8, baseType: !17, size: 32, offset: 64)
!81 = !DIDerivedType(tag: DW_TAG_member, name: "radius", scope: !76, file: !1, line: 8, baseType: !17, size: 32, offset: 96)
!82 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !24, size: 64, dwarfAddressSpace: 1)
!83 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !17, size: 64, dwarfAddressSpace: 1)
!84 = !{!85, !86, !87, !88, !91, !92, !93}
!85 = !DILocalVariable(name: "sphere", arg: 1, scope: !73, file: !1, line: 36, type: !76)
!86 = !DILocalVariable(name: "offsets", arg: 2, scope: !73, file: !1, line: 36, type: !82)
!87 = !DILocalVariable(name: "depth", arg: 3, scope: !73, file: !1, line: 36, type: !83)
!88 = !DILocalVariable(name: "i", scope: !73, file: !1, line: 37, type: !89)
!89 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !90)
!90 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!91 = !DILocalVariable(name: "dx", scope: !73, file: !1, line: 38, type: !24)
!92 = !DILocalVariable(name: "c", scope: !73, file: !1, line: 39, type: !24)
!93 = !DILocalVariable(name: "distance", scope: !73, file: !1, line: 41, type: !17)
!94 = !{}
!95 = !DILocation(line: 36, column: 41, scope: !73)
!96 = !DILocation(line: 0, scope: !73)
!97 = !DILocation(line: 17, column: 10, scope: !98, inlinedAt: !102)
!98 = distinct !DISubprogram(name: "thread_index", linkageName: "_Z12thread_indexv", scope: !99, file: !99, line: 16, type: !100, scopeLine: 16, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!99 = !DIFile(filename: "./prelude.h", directory: ".", checksumkind: CSK_MD5, checksum: "8c01d705144d7828aa7b120990095114")
!100 = !DISubroutineType(types: !101)
!101 = !{!90}
!102 = distinct !DILocation(line: 37, column: 17, scope: !73)
!103 = !DILocation(line: 17, column: 44, scope: !98, inlinedAt: !102)
!104 = !DILocation(line: 15, column: 39, scope: !105, inlinedAt: !106)
!105 = distinct !DISubprogram(name: "lane", linkageName: "_Z4lanev", scope: !99, file: !99, line: 15, type: !100, scopeLine: 15, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!106 = distinct !DILocation(line: 17, column: 52, scope: !98, inlinedAt: !102)
!107 = !DILocation(line: 17, column: 50, scope: !98, inlinedAt: !102)
!108 = !DILocation(line: 38, column: 31, scope: !73)
!109 = !DILocation(line: 38, column: 29, scope: !73)
!110 = !DILocation(line: 39, column: 22, scope: !73)
!111 = !DILocation(line: 39, column: 38, scope: !73)
!112 = !DILocation(line: 39, column: 27, scope: !73)
!113 = !DILocation(line: 39, column: 60, scope: !73)
!114 = !DILocation(line: 13, column: 36, scope: !13, inlinedAt: !115)
!115 = distinct !DILocation(line: 42, column: 14, scope: !73)
!116 = !DILocation(line: 39, column: 49, scope: !73)
!117 = !DILocation(line: 0, scope: !13, inlinedAt: !115)
!118 = !DILocation(line: 14, column: 19, scope: !13, inlinedAt: !115)
!119 = !DILocation(line: 14, column: 17, scope: !13, inlinedAt: !115)
!120 = !DILocation(line: 15, column: 23, scope: !13, inlinedAt: !115)
!121 = !DILocation(line: 42, column: 14, scope: !73)
!122 = !DILocation(line: 42, column: 3, scope: !73)
!123 = !DILocation(line: 42, column: 12, scope: !73)
!124 = !DILocation(line: 43, column: 1, scope: !73)
