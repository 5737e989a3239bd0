module github.com/weft-ecs/weft

go 1.26.0
