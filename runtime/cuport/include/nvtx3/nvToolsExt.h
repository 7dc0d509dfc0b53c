/* Annotations for NVIDIA's profilers. They do what they do with no profiler attached: nothing. */
#pragma once
#pragma GCC system_header

#include <stddef.h>
#include <stdint.h>

#define NVTX_VERSION 3
#define NVTX_SUCCESS 0
#define NVTX_NO_PUSH_POP_TRACKING (-2)
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st *nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st *nvtxStringHandle_t;

typedef enum nvtxColorType_t { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;
typedef enum nvtxMessageType_t {
  NVTX_MESSAGE_UNKNOWN,
  NVTX_MESSAGE_TYPE_ASCII,
  NVTX_MESSAGE_TYPE_UNICODE,
  NVTX_MESSAGE_TYPE_REGISTERED
} nvtxMessageType_t;
typedef enum nvtxPayloadType_t {
  NVTX_PAYLOAD_UNKNOWN,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
  NVTX_PAYLOAD_TYPE_INT64,
  NVTX_PAYLOAD_TYPE_DOUBLE,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
  NVTX_PAYLOAD_TYPE_INT32,
  NVTX_PAYLOAD_TYPE_FLOAT
} nvtxPayloadType_t;

typedef union nvtxMessageValue_t {
  const char *ascii;
  const wchar_t *unicode;
  nvtxStringHandle_t registered;
} nvtxMessageValue_t;

typedef struct nvtxEventAttributes_v2 {
  uint16_t version, size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t payloadType, reserved0;
  union payload_t {
    uint64_t ullValue;
    int64_t llValue;
    double dValue;
    uint32_t uiValue;
    int32_t iValue;
    float fValue;
  } payload;
  int32_t messageType;
  nvtxMessageValue_t message;
} nvtxEventAttributes_t;

#define CUPORT_NVTX(Result, name, result, ...)                                                     \
  static __inline__ Result nvtx##name(__VA_ARGS__) { return result; }
#define CUPORT_NVTX_TEXT(Result, name, result, ...)                                                \
  CUPORT_NVTX(Result, name##A, result, ##__VA_ARGS__, const char *text)                            \
  CUPORT_NVTX(Result, name##W, result, ##__VA_ARGS__, const wchar_t *text)
#define CUPORT_NVTX_EVENT(Result, name, domainName, result)                                        \
  CUPORT_NVTX_TEXT(Result, name, result)                                                           \
  CUPORT_NVTX(Result, name##Ex, result, const nvtxEventAttributes_t *event)                        \
  CUPORT_NVTX(Result, domainName, result, nvtxDomainHandle_t domain,                               \
              const nvtxEventAttributes_t *event)

CUPORT_NVTX_EVENT(void, Mark, DomainMarkEx, )
CUPORT_NVTX_EVENT(nvtxRangeId_t, RangeStart, DomainRangeStartEx, 0)
CUPORT_NVTX_EVENT(int, RangePush, DomainRangePushEx, NVTX_NO_PUSH_POP_TRACKING)
CUPORT_NVTX(void, Initialize, , const void *reserved)
CUPORT_NVTX(void, RangeEnd, , nvtxRangeId_t range)
CUPORT_NVTX(int, RangePop, NVTX_NO_PUSH_POP_TRACKING, void)
CUPORT_NVTX(void, DomainRangeEnd, , nvtxDomainHandle_t domain, nvtxRangeId_t range)
CUPORT_NVTX(int, DomainRangePop, NVTX_NO_PUSH_POP_TRACKING, nvtxDomainHandle_t domain)
CUPORT_NVTX(void, DomainDestroy, , nvtxDomainHandle_t domain)
CUPORT_NVTX_TEXT(nvtxDomainHandle_t, DomainCreate, NULL)
CUPORT_NVTX_TEXT(nvtxStringHandle_t, DomainRegisterString, NULL, nvtxDomainHandle_t domain)
CUPORT_NVTX_TEXT(void, DomainNameCategory, , nvtxDomainHandle_t domain, uint32_t category)
CUPORT_NVTX_TEXT(void, NameCategory, , uint32_t category)
CUPORT_NVTX_TEXT(void, NameOsThread, , uint32_t thread)

#define nvtxMark nvtxMarkA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxRangePush nvtxRangePushA
#define nvtxDomainCreate nvtxDomainCreateA
#define nvtxDomainRegisterString nvtxDomainRegisterStringA
#define nvtxDomainNameCategory nvtxDomainNameCategoryA
#define nvtxNameCategory nvtxNameCategoryA
#define nvtxNameOsThread nvtxNameOsThreadA
