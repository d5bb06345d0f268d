module router

go 1.18
