include(EmbedModels)
find_package(nlohmann_json 3.10 REQUIRED)

acuity_embed_models(${CMAKE_CURRENT_SOURCE_DIR}/builtin_models.txt ${CMAKE_CURRENT_BINARY_DIR}/builtin_models.cpp)

target_sources(acuity PRIVATE
  builtin.cpp libsvm.cpp model.cpp model_file.cpp model_json.cpp predictor.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/builtin_models.cpp)
target_link_libraries(acuity PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
