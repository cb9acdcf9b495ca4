// The bugs that leave no mark in memory once they are over, found in what `trace` recorded.
#pragma once

#include "checks/findings.h"
#include "drive/recording.h"

void ol_check_recording(ol_findings *findings, const ol_recording *recording);
