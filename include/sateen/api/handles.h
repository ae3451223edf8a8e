// The types behind handles, which the runtime and driver APIs share. A handle is a number, and never points to memory.
#pragma once

struct CUctx_st;
struct CUstream_st;
struct CUevent_st;
struct CUfunc_st;
struct CUgraph_st;
struct CUgraphNode_st;
struct CUgraphExec_st;
struct CUmemPoolHandle_st;
struct CUuserObject_st;
struct CUlib_st;
struct CUkern_st;

struct CUuuid_st {
  char bytes[16];
};
