# Counter formulas for a processor that idlewave does not know: pass this file with --processor.
# A formula takes the names of the trace's counters, other quantities, numbers, + - * / and brackets.
name: RISC-V prototype
cycles: mcycle
instructions: minstret

# Here the prototype was set to count scalar operations in counter 3, and vector instructions of 8 lanes in 4.
# Of a list, the first formula is used whose counters were all recorded.
flops:
  - mhpmcounter3 + 8 * mhpmcounter4
  - mhpmcounter3
last level misses: mhpmcounter5
memory bytes: 64 * (lastLevelMisses + mhpmcounter6) # and write-backs

# Top-Down, for a core that issues two instructions a cycle
slots: 2 * cycles
retiring: instructions / slots
bad speculation: (mhpmcounter7 - instructions) / slots
frontend: mhpmcounter8 / slots
backend: 1 - retiring - badSpeculation - frontend
