/* Checks of the host compiler, of which cuport needs none. */
#pragma once
