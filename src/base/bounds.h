/* The stated limits (docs/limits.md). Input past one is refused before any work is done on it. */
#pragma once

#define FC_MAX_FRAME_SIDE_PX 16384
#define FC_MAX_FACES_PER_FRAME 1000
#define FC_MAX_SAMPLES 32
#define FC_MAX_TRACKS 1000000
#define FC_MAX_PEOPLE_ASKED 2000
#define FC_MAX_HSV_MI_SAMPLES 40000
#define FC_MAX_HSV_MI_TRACKS 8000
#define FC_MAX_GRAY_SAMPLES 60000
#define FC_MAX_TABLE_BYTES (64 << 20)
#define FC_MAX_CORRECTIONS 10000
#define FC_MAX_NAME_BYTES 1000
#define FC_MAX_DESCRIPTION_BYTES (64 << 10)
