// tests/cudart/calls/copies.cuh: copies, and those of symbols.
#pragma once
#include "common.cuh"

static void copies()
{
    int h[512], back[512] = {}, *d, *e, *pinned;
    for (int i = 0; i < 512; i++)
        h[i] = i * i;
    CALL(cudaMalloc(&d, 1000)), CALL(cudaMalloc(&e, 1000)), CALL(cudaMallocHost(&pinned, 1000));
    CALL(cudaMemcpy(d, h, 1000, H2D));
    CALL(cudaMemcpy(e, d, 1000, D2D));
    CALL(cudaMemcpy(back, e, 1000, D2H)), SHOW(sum(back, 512));
    CALL(cudaMemcpy(back, h + 1, 1000, H2H)), SHOW(sum(back, 512));
    CALL(cudaMemcpy(pinned, d + 2, 992, ANY)), SHOW(sum(pinned, 248));
    CALL(cudaMemcpy(e, pinned, 992, D2D));
    CALL(cudaMemcpy(pinned, h, 1000, H2D));
    CALL(cudaMemcpy(back, pinned, 1000, D2H)), SHOW(sum(back, 512));
    CALL(cudaMemcpyPeer(e, 0, d, 0, 1000));
    CALL(cudaMemcpyPeer(e, 0, d, 99, 1000));
    CALL(cudaMemcpyPeerAsync(e, 0, d, 0, 1000, 0));
    CALL(cudaMemcpy(d, h, 0, H2D));
    CALL(cudaMemcpy(NULL, NULL, 0, H2D));
    CALL(cudaMemcpy(NULL, h, 4, H2D));
    CALL(cudaMemcpy(d, NULL, 4, H2D));
    CALL(cudaMemcpy(NULL, d, 4, D2H));
    CALL(cudaMemcpy(d, h, 4, (cudaMemcpyKind)7));
    CALL(cudaMemcpy(d, h, 0, (cudaMemcpyKind)7));
    CALL(cudaMemcpy(d, h, 1001, H2D));
    CALL(cudaMemcpy(d, h, 2000, H2D));
    CALL(cudaMemcpy(back, d + 1, 1000, D2H));
    CALL(cudaMemcpy(e + 1, d, 1000, D2D));
    CALL(cudaMemcpy(pinned + 1, d, 1000, D2H));
    CALL(cudaMemcpyAsync(d, pinned + 1, 1000, H2D));
    CALL(cudaMemcpyAsync(d, h, 1004, H2D));
    CALL(cudaMemcpyAsync(d, h + 7, 1000, H2D));
    CALL(cudaMemcpyAsync(back, d, 1000, D2H));
    CALL(cudaStreamSynchronize(0)), SHOW(sum(back, 512));
    CALL(cudaMemset(d, 0x101, 10));
    CALL(cudaMemsetAsync((char *)d + 13, 2, 5));
    CALL(cudaMemcpy(back, d, 1000, ANY)), SHOW(sum(back, 512));
    CALL(cudaMemset(pinned, 3, 1000)), SHOW(pinned[249]);
    CALL(cudaMemset(d, 0, 1001));
    CALL(cudaMemset(pinned, 0, 1001));
    CALL(cudaMemset(h, 0, 4));
    CALL(cudaMemset(h, 0, 0));
    CALL(cudaMemset(NULL, 0, 4));
    CALL(cudaMemset(NULL, 0, 0));
    CALL(cudaMemsetAsync(h, 0, 4));
    CALL(cudaMemset(table, 0, 4));

    CALL(cudaMemcpy2D(d, 100, h, 40, 24, 10, H2D));
    CALL(cudaMemset2D(d + 1, 100, 1, 8, 3));
    CALL(cudaMemcpy2DAsync(e, 48, d, 100, 24, 10, D2D));
    CALL(cudaMemset2DAsync(e, 48, 2, 4, 2));
    CALL(cudaMemcpy2D(back, 28, e, 48, 24, 10, D2H)), SHOW(sum(back, 512));
    CALL(cudaMemcpy2D(d, 20, h, 40, 24, 10, H2D));
    CALL(cudaMemcpy2D(d, 100, h, 20, 24, 10, H2D));
    CALL(cudaMemcpy2D(d, 20, h, 20, 24, 1, H2D));
    CALL(cudaMemcpy2D(d, 100, h, 40, 24, 11, H2D));
    CALL(cudaMemcpy2D(d, 108, h, 40, 28, 10, H2D));
    CALL(cudaMemcpy2D(d, 100, h, 40, 0, 10, H2D));
    CALL(cudaMemcpy2D(d, 20, h, 40, 24, 0, H2D));
    CALL(cudaMemset2D(d, 20, 0, 24, 2));
    CALL(cudaMemset2D(d, 20, 0, 24, 1));
    CALL(cudaMemset2D(d, 100, 0, 24, 11));

    cudaMemcpy3DParms p = {};
    p.srcPtr = make_cudaPitchedPtr(h, 32, 32, 4), p.dstPtr = make_cudaPitchedPtr(d, 40, 40, 5);
    p.srcPos = make_cudaPos(4, 1, 1), p.dstPos = make_cudaPos(8, 2, 0);
    p.extent = make_cudaExtent(16, 3, 4), p.kind = H2D;
    CALL(cudaMemset3D(p.dstPtr, 0, make_cudaExtent(40, 5, 5)));
    CALL(cudaMemset3DAsync(p.dstPtr, 1, make_cudaExtent(4, 2, 2)));
    CALL(cudaMemcpy3D(&p));
    CALL(cudaMemcpy3DAsync(&p));
    CALL(cudaMemcpy(back, d, 1000, D2H)), SHOW(sum(back, 512));
    p.extent.depth = 6, CALL(cudaMemcpy3D(&p));
    p.extent = make_cudaExtent(36, 1, 1), CALL(cudaMemcpy3D(&p));
    p.extent = make_cudaExtent(36, 2, 2), CALL(cudaMemcpy3D(&p));
    p.extent = make_cudaExtent(32, 2, 2), CALL(cudaMemcpy3D(&p));
    p.extent = make_cudaExtent(16, 4, 2), CALL(cudaMemcpy3D(&p));
    p.extent = make_cudaExtent(16, 0, 2), CALL(cudaMemcpy3D(&p));
    CALL(cudaMemcpy3D(NULL));
    cudaMemcpy3DPeerParms peer = {};
    peer.srcPtr = p.dstPtr, peer.dstPtr = make_cudaPitchedPtr(e, 16, 16, 2);
    peer.srcPos = p.dstPos, peer.extent = make_cudaExtent(16, 2, 3);
    CALL(cudaMemcpy3DPeer(&peer));
    CALL(cudaMemcpy(back, e, 96, D2H)), SHOW(sum(back, 24));
    peer.dstDevice = 99, CALL(cudaMemcpy3DPeerAsync(&peer));
    CALL(cudaMemcpy2D(back, 0, d, 0, 24, 1, D2H));
    p.srcPtr.pitch = 0, p.srcPos = make_cudaPos(0, 0, 0), p.extent = make_cudaExtent(16, 1, 1);
    CALL(cudaMemcpy3D(&p));
    CALL(cudaMemset3D(p.dstPtr, 0, make_cudaExtent(44, 2, 2)));
    CALL(cudaMemset3D(p.dstPtr, 0, make_cudaExtent(40, 6, 2)));
    CALL(cudaMemset3D(p.dstPtr, 0, make_cudaExtent(40, 5, 6)));
    CALL(cudaFree(e));
    CALL(cudaMemset(e, 0, 4));
    CALL(cudaMemcpy(e, h, 4, H2D));
    CALL(cudaFree(d)), CALL(cudaFreeHost(pinned));
}

static void symbols()
{
    int h[16] = {9, 8, 7, 6}, *d, *at = NULL;
    size_t size = 0;
    CALL(cudaMalloc(&d, 64));
    CALL(cudaMemcpyToSymbol(factors, h, 16));
    CALL(cudaMemcpyToSymbolAsync(table, h, 4, 8));
    LAUNCH(scale<<<1, 4>>>(d));
    CALL(cudaMemcpyToSymbol(table, d, 16, 16, D2D));
    CALL(cudaMemcpyFromSymbol(h, table, 32)), SHOW(sum(h, 8));
    CALL(cudaMemcpyFromSymbolAsync(d, factors, 8, 8, ANY));
    CALL(cudaMemcpyToSymbol(factors, h, 17));
    CALL(cudaMemcpyToSymbol(factors, h, 16, 4));
    CALL(cudaMemcpyToSymbol(factors, h, 0, 20));
    CALL(cudaMemcpyFromSymbol(h, factors, 20));
    CALL(cudaMemcpyToSymbol(factors, h, 4, 0, D2H));
    CALL(cudaMemcpyToSymbol(factors, h, 4, 0, H2H));
    CALL(cudaMemcpyFromSymbol(h, factors, 4, 0, H2D));
    CALL(cudaMemcpyToSymbol(not_a_symbol, h, 4));
    CALL(cudaMemcpyToSymbol(not_a_symbol, h, 0));
    CALL(cudaMemcpyToSymbol("factors", h, 4));
    CALL(cudaMemcpyToSymbol((const void *)(factors + 1), h, 4));
    CALL(cudaMemcpyToSymbol((const void *)d, h, 4));
    CALL(cudaMemcpyFromSymbol(h, (const void *)NULL, 4));
    CALL(cudaGetSymbolSize(&size, table)), SHOW(size);
    CALL(cudaGetSymbolSize(&size, not_a_symbol));
    CALL(cudaGetSymbolAddress((void **)&at, not_a_symbol));
    CALL(cudaGetSymbolAddress((void **)&at, table)), kind_of("variable", at);
    CALL(cudaMemset(at, 0, 8));
    CALL(cudaMemcpy(h, at, 32, D2H)), SHOW(sum(h, 8));
    CALL(cudaFree(at));
    CALL(cudaFree(d));
}
