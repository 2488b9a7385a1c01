target_sources(acuity PRIVATE
  backend_choice.cpp cpu_limits.cpp device_plan.cpp engine.cpp frame_layout.cpp gpu_runner.cpp pipeline.cpp
  score_assembler.cpp scorer.cpp work_plan.cpp)
