//go:build !purego

#include "textflag.h"

// PRODUCTS sets Y1 to Y4 to the block at FROM times Y0.
#define PRODUCTS(MUL, FROM) \
	MUL 0(FROM), Y0, Y1;  \
	MUL 32(FROM), Y0, Y2; \
	MUL 64(FROM), Y0, Y3; \
	MUL 96(FROM), Y0, Y4

// FETCH asks for the block 2 KiB past FROM, which is often in the next chunk. It cannot fault.
#define FETCH(FROM) \
	PREFETCHT0 2048(FROM); \
	PREFETCHT0 2112(FROM)

// SUMS adds the block at DI to Y1 to Y4.
#define SUMS(ADD) \
	ADD 0(DI), Y1, Y1;  \
	ADD 32(DI), Y2, Y2; \
	ADD 64(DI), Y3, Y3; \
	ADD 96(DI), Y4, Y4

// STORE writes Y1 to Y4 to the block at DI, and moves DI past it.
#define STORE \
	VMOVUPS Y1, 0(DI);  \
	VMOVUPS Y2, 32(DI); \
	VMOVUPS Y3, 64(DI); \
	VMOVUPS Y4, 96(DI); \
	ADDQ    $128, DI

// func addScaled64(dst, src unsafe.Pointer, blocks uintptr, factor float64)
TEXT ·addScaled64(SB), NOSPLIT, $0-32
	MOVQ         dst+0(FP), DI
	MOVQ         src+8(FP), SI
	MOVQ         blocks+16(FP), CX
	VBROADCASTSD factor+24(FP), Y0
	PCALIGN      $32

loop:
	FETCH(SI)
	FETCH(DI)
	PRODUCTS(VMULPD, SI)
	SUMS(VADDPD)
	STORE
	ADDQ $128, SI
	DECQ CX
	JNZ  loop
	VZEROUPPER
	RET

// func addScaled32(dst, src unsafe.Pointer, blocks uintptr, factor float32)
TEXT ·addScaled32(SB), NOSPLIT, $0-28
	MOVQ         dst+0(FP), DI
	MOVQ         src+8(FP), SI
	MOVQ         blocks+16(FP), CX
	VBROADCASTSS factor+24(FP), Y0
	PCALIGN      $32

loop:
	FETCH(SI)
	FETCH(DI)
	PRODUCTS(VMULPS, SI)
	SUMS(VADDPS)
	STORE
	ADDQ $128, SI
	DECQ CX
	JNZ  loop
	VZEROUPPER
	RET

// func scale64(dst unsafe.Pointer, blocks uintptr, factor float64)
TEXT ·scale64(SB), NOSPLIT, $0-24
	MOVQ         dst+0(FP), DI
	MOVQ         blocks+8(FP), CX
	VBROADCASTSD factor+16(FP), Y0
	PCALIGN      $32

loop:
	PRODUCTS(VMULPD, DI)
	STORE
	DECQ CX
	JNZ  loop
	VZEROUPPER
	RET

// func scale32(dst unsafe.Pointer, blocks uintptr, factor float32)
TEXT ·scale32(SB), NOSPLIT, $0-20
	MOVQ         dst+0(FP), DI
	MOVQ         blocks+8(FP), CX
	VBROADCASTSS factor+16(FP), Y0
	PCALIGN      $32

loop:
	PRODUCTS(VMULPS, DI)
	STORE
	DECQ CX
	JNZ  loop
	VZEROUPPER
	RET
