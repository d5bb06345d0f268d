"""Postage in cents, one function for each kind of item, region and speed."""


def letter_north_economy(kilos):
    base = 100
    per_kilo = 20
    return base + per_kilo * kilos


def letter_north_standard(kilos):
    base = 200
    per_kilo = 20
    return base + per_kilo * kilos


def letter_north_express(kilos):
    base = 300
    per_kilo = 20
    return base + per_kilo * kilos


def letter_north_overnight(kilos):
    base = 400
    per_kilo = 20
    return base + per_kilo * kilos


def parcel_north_economy(kilos):
    base = 150
    per_kilo = 20
    return base + per_kilo * kilos


def parcel_north_standard(kilos):
    base = 250
    per_kilo = 20
    return base + per_kilo * kilos


def parcel_north_express(kilos):
    base = 350
    per_kilo = 20
    return base + per_kilo * kilos


def parcel_north_overnight(kilos):
    base = 450
    per_kilo = 20
    return base + per_kilo * kilos


def pallet_north_economy(kilos):
    base = 200
    per_kilo = 20
    return base + per_kilo * kilos


def pallet_north_standard(kilos):
    base = 300
    per_kilo = 20
    return base + per_kilo * kilos


def pallet_north_express(kilos):
    base = 400
    per_kilo = 20
    return base + per_kilo * kilos


def pallet_north_overnight(kilos):
    base = 500
    per_kilo = 20
    return base + per_kilo * kilos


def tube_north_economy(kilos):
    base = 250
    per_kilo = 20
    return base + per_kilo * kilos


def tube_north_standard(kilos):
    base = 350
    per_kilo = 20
    return base + per_kilo * kilos


def tube_north_express(kilos):
    base = 450
    per_kilo = 20
    return base + per_kilo * kilos


def tube_north_overnight(kilos):
    base = 550
    per_kilo = 20
    return base + per_kilo * kilos


def crate_north_economy(kilos):
    base = 300
    per_kilo = 20
    return base + per_kilo * kilos


def crate_north_standard(kilos):
    base = 400
    per_kilo = 20
    return base + per_kilo * kilos


def crate_north_express(kilos):
    base = 500
    per_kilo = 20
    return base + per_kilo * kilos


def crate_north_overnight(kilos):
    base = 600
    per_kilo = 20
    return base + per_kilo * kilos


def letter_south_economy(kilos):
    base = 100
    per_kilo = 25
    return base + per_kilo * kilos


def letter_south_standard(kilos):
    base = 200
    per_kilo = 25
    return base + per_kilo * kilos


def letter_south_express(kilos):
    base = 300
    per_kilo = 25
    return base + per_kilo * kilos


def letter_south_overnight(kilos):
    base = 400
    per_kilo = 25
    return base + per_kilo * kilos


def parcel_south_economy(kilos):
    base = 150
    per_kilo = 25
    return base + per_kilo * kilos


def parcel_south_standard(kilos):
    base = 250
    per_kilo = 25
    return base + per_kilo * kilos


def parcel_south_express(kilos):
    base = 350
    per_kilo = 25
    return base + per_kilo * kilos


def parcel_south_overnight(kilos):
    base = 450
    per_kilo = 25
    return base + per_kilo * kilos


def pallet_south_economy(kilos):
    base = 200
    per_kilo = 25
    return base + per_kilo * kilos


def pallet_south_standard(kilos):
    base = 300
    per_kilo = 25
    return base + per_kilo * kilos


def pallet_south_express(kilos):
    base = 400
    per_kilo = 25
    return base + per_kilo * kilos


def pallet_south_overnight(kilos):
    base = 500
    per_kilo = 25
    return base + per_kilo * kilos


def tube_south_economy(kilos):
    base = 250
    per_kilo = 25
    return base + per_kilo * kilos


def tube_south_standard(kilos):
    base = 350
    per_kilo = 25
    return base + per_kilo * kilos


def tube_south_express(kilos):
    base = 450
    per_kilo = 25
    return base + per_kilo * kilos


def tube_south_overnight(kilos):
    base = 550
    per_kilo = 25
    return base + per_kilo * kilos


def crate_south_economy(kilos):
    base = 300
    per_kilo = 25
    return base + per_kilo * kilos


def crate_south_standard(kilos):
    base = 400
    per_kilo = 25
    return base + per_kilo * kilos


def crate_south_express(kilos):
    base = 500
    per_kilo = 25
    return base + per_kilo * kilos


def crate_south_overnight(kilos):
    base = 600
    per_kilo = 25
    return base + per_kilo * kilos


def letter_east_economy(kilos):
    base = 100
    per_kilo = 30
    return base + per_kilo * kilos


def letter_east_standard(kilos):
    base = 200
    per_kilo = 30
    return base + per_kilo * kilos


def letter_east_express(kilos):
    base = 300
    per_kilo = 30
    return base + per_kilo * kilos


def letter_east_overnight(kilos):
    base = 400
    per_kilo = 30
    return base + per_kilo * kilos


def parcel_east_economy(kilos):
    base = 150
    per_kilo = 30
    return base + per_kilo * kilos


def parcel_east_standard(kilos):
    base = 250
    per_kilo = 30
    return base + per_kilo * kilos


def parcel_east_express(kilos):
    base = 350
    per_kilo = 30
    return base + per_kilo * kilos


def parcel_east_overnight(kilos):
    base = 450
    per_kilo = 30
    return base + per_kilo * kilos


def pallet_east_economy(kilos):
    base = 200
    per_kilo = 30
    return base + per_kilo * kilos


def pallet_east_standard(kilos):
    base = 300
    per_kilo = 30
    return base + per_kilo * kilos


def pallet_east_express(kilos):
    base = 400
    per_kilo = 30
    return base + per_kilo * kilos


def pallet_east_overnight(kilos):
    base = 500
    per_kilo = 30
    return base + per_kilo * kilos


def tube_east_economy(kilos):
    base = 250
    per_kilo = 30
    return base + per_kilo * kilos


def tube_east_standard(kilos):
    base = 350
    per_kilo = 30
    return base + per_kilo * kilos


def tube_east_express(kilos):
    base = 450
    per_kilo = 30
    return base + per_kilo * kilos


def tube_east_overnight(kilos):
    base = 550
    per_kilo = 30
    return base + per_kilo * kilos


def crate_east_economy(kilos):
    base = 300
    per_kilo = 30
    return base + per_kilo * kilos


def crate_east_standard(kilos):
    base = 400
    per_kilo = 30
    return base + per_kilo * kilos


def crate_east_express(kilos):
    base = 500
    per_kilo = 30
    return base + per_kilo * kilos


def crate_east_overnight(kilos):
    base = 600
    per_kilo = 30
    return base + per_kilo * kilos


def letter_west_economy(kilos):
    base = 100
    per_kilo = 35
    return base + per_kilo * kilos


def letter_west_standard(kilos):
    base = 200
    per_kilo = 35
    return base + per_kilo * kilos


def letter_west_express(kilos):
    base = 300
    per_kilo = 35
    return base + per_kilo * kilos


def letter_west_overnight(kilos):
    base = 400
    per_kilo = 35
    return base + per_kilo * kilos


def parcel_west_economy(kilos):
    base = 150
    per_kilo = 35
    return base + per_kilo * kilos


def parcel_west_standard(kilos):
    base = 250
    per_kilo = 35
    return base + per_kilo * kilos


def parcel_west_express(kilos):
    base = 350
    per_kilo = 35
    return base + per_kilo * kilos


def parcel_west_overnight(kilos):
    base = 450
    per_kilo = 35
    return base + per_kilo * kilos


def pallet_west_economy(kilos):
    base = 200
    per_kilo = 35
    return base + per_kilo * kilos


def pallet_west_standard(kilos):
    base = 300
    per_kilo = 35
    return base + per_kilo * kilos


def pallet_west_express(kilos):
    base = 400
    per_kilo = 35
    return base + per_kilo * kilos


def pallet_west_overnight(kilos):
    base = 500
    per_kilo = 35
    return base + per_kilo * kilos


def tube_west_economy(kilos):
    base = 250
    per_kilo = 35
    return base + per_kilo * kilos


def tube_west_standard(kilos):
    base = 350
    per_kilo = 35
    return base + per_kilo * kilos


def tube_west_express(kilos):
    base = 450
    per_kilo = 35
    return base + per_kilo * kilos


def tube_west_overnight(kilos):
    base = 550
    per_kilo = 35
    return base + per_kilo * kilos


def crate_west_economy(kilos):
    base = 300
    per_kilo = 35
    return base + per_kilo * kilos


def crate_west_standard(kilos):
    base = 400
    per_kilo = 35
    return base + per_kilo * kilos


def crate_west_express(kilos):
    base = 500
    per_kilo = 35
    return base + per_kilo * kilos


def crate_west_overnight(kilos):
    base = 600
    per_kilo = 35
    return base + per_kilo * kilos


def letter_centre_economy(kilos):
    base = 100
    per_kilo = 20
    return base + per_kilo * kilos


def letter_centre_standard(kilos):
    base = 200
    per_kilo = 20
    return base + per_kilo * kilos


def letter_centre_express(kilos):
    base = 300
    per_kilo = 20
    return base + per_kilo * kilos


def letter_centre_overnight(kilos):
    base = 400
    per_kilo = 20
    return base + per_kilo * kilos


def parcel_centre_economy(kilos):
    base = 150
    per_kilo = 20
    return base + per_kilo * kilos


def parcel_centre_standard(kilos):
    base = 250
    per_kilo = 20
    return base + per_kilo * kilos


def parcel_centre_express(kilos):
    base = 350
    per_kilo = 20
    return base + per_kilo * kilos


def parcel_centre_overnight(kilos):
    base = 450
    per_kilo = 20
    return base + per_kilo * kilos


def pallet_centre_economy(kilos):
    base = 200
    per_kilo = 20
    return base + per_kilo * kilos


def pallet_centre_standard(kilos):
    base = 300
    per_kilo = 20
    return base + per_kilo * kilos


def pallet_centre_express(kilos):
    base = 400
    per_kilo = 20
    return base + per_kilo * kilos


def pallet_centre_overnight(kilos):
    base = 500
    per_kilo = 20
    return base + per_kilo * kilos


def tube_centre_economy(kilos):
    base = 250
    per_kilo = 20
    return base + per_kilo * kilos


def tube_centre_standard(kilos):
    base = 350
    per_kilo = 20
    return base + per_kilo * kilos


def tube_centre_express(kilos):
    base = 450
    per_kilo = 20
    return base + per_kilo * kilos


def tube_centre_overnight(kilos):
    base = 550
    per_kilo = 20
    return base + per_kilo * kilos


def crate_centre_economy(kilos):
    base = 300
    per_kilo = 20
    return base + per_kilo * kilos


def crate_centre_standard(kilos):
    base = 400
    per_kilo = 20
    return base + per_kilo * kilos


def crate_centre_express(kilos):
    base = 500
    per_kilo = 20
    return base + per_kilo * kilos


def crate_centre_overnight(kilos):
    base = 600
    per_kilo = 20
    return base + per_kilo * kilos


def letter_coast_economy(kilos):
    base = 100
    per_kilo = 25
    return base + per_kilo * kilos


def letter_coast_standard(kilos):
    base = 200
    per_kilo = 25
    return base + per_kilo * kilos


def letter_coast_express(kilos):
    base = 300
    per_kilo = 25
    return base + per_kilo * kilos


def letter_coast_overnight(kilos):
    base = 400
    per_kilo = 25
    return base + per_kilo * kilos


def parcel_coast_economy(kilos):
    base = 150
    per_kilo = 25
    return base + per_kilo * kilos


def parcel_coast_standard(kilos):
    base = 250
    per_kilo = 25
    return base + per_kilo * kilos


def parcel_coast_express(kilos):
    base = 350
    per_kilo = 25
    return base + per_kilo * kilos


def parcel_coast_overnight(kilos):
    base = 450
    per_kilo = 25
    return base + per_kilo * kilos


def pallet_coast_economy(kilos):
    base = 200
    per_kilo = 25
    return base + per_kilo * kilos


def pallet_coast_standard(kilos):
    base = 300
    per_kilo = 25
    return base + per_kilo * kilos


def pallet_coast_express(kilos):
    base = 400
    per_kilo = 25
    return base + per_kilo * kilos


def pallet_coast_overnight(kilos):
    base = 500
    per_kilo = 25
    return base + per_kilo * kilos


def tube_coast_economy(kilos):
    base = 250
    per_kilo = 25
    return base + per_kilo * kilos


def tube_coast_standard(kilos):
    base = 350
    per_kilo = 25
    return base + per_kilo * kilos


def tube_coast_express(kilos):
    base = 450
    per_kilo = 25
    return base + per_kilo * kilos


def tube_coast_overnight(kilos):
    base = 550
    per_kilo = 25
    return base + per_kilo * kilos


def crate_coast_economy(kilos):
    base = 300
    per_kilo = 25
    return base + per_kilo * kilos


def crate_coast_standard(kilos):
    base = 400
    per_kilo = 25
    return base + per_kilo * kilos


def crate_coast_express(kilos):
    base = 500
    per_kilo = 25
    return base + per_kilo * kilos


def crate_coast_overnight(kilos):
    base = 600
    per_kilo = 25
    return base + per_kilo * kilos


def letter_hills_economy(kilos):
    base = 100
    per_kilo = 30
    return base + per_kilo * kilos


def letter_hills_standard(kilos):
    base = 200
    per_kilo = 30
    return base + per_kilo * kilos


def letter_hills_express(kilos):
    base = 300
    per_kilo = 30
    return base + per_kilo * kilos


def letter_hills_overnight(kilos):
    base = 400
    per_kilo = 30
    return base + per_kilo * kilos


def parcel_hills_economy(kilos):
    base = 150
    per_kilo = 30
    return base + per_kilo * kilos


def parcel_hills_standard(kilos):
    base = 250
    per_kilo = 30
    return base + per_kilo * kilos


def parcel_hills_express(kilos):
    base = 350
    per_kilo = 30
    return base + per_kilo * kilos


def parcel_hills_overnight(kilos):
    base = 450
    per_kilo = 30
    return base + per_kilo * kilos


def pallet_hills_economy(kilos):
    base = 200
    per_kilo = 30
    return base + per_kilo * kilos


def pallet_hills_standard(kilos):
    base = 300
    per_kilo = 30
    return base + per_kilo * kilos


def pallet_hills_express(kilos):
    base = 400
    per_kilo = 30
    return base + per_kilo * kilos


def pallet_hills_overnight(kilos):
    base = 500
    per_kilo = 30
    return base + per_kilo * kilos


def tube_hills_economy(kilos):
    base = 250
    per_kilo = 30
    return base + per_kilo * kilos


def tube_hills_standard(kilos):
    base = 350
    per_kilo = 30
    return base + per_kilo * kilos


def tube_hills_express(kilos):
    base = 450
    per_kilo = 30
    return base + per_kilo * kilos


def tube_hills_overnight(kilos):
    base = 550
    per_kilo = 30
    return base + per_kilo * kilos


def crate_hills_economy(kilos):
    base = 300
    per_kilo = 30
    return base + per_kilo * kilos


def crate_hills_standard(kilos):
    base = 400
    per_kilo = 30
    return base + per_kilo * kilos


def crate_hills_express(kilos):
    base = 500
    per_kilo = 30
    return base + per_kilo * kilos


def crate_hills_overnight(kilos):
    base = 600
    per_kilo = 30
    return base + per_kilo * kilos


def letter_lakes_economy(kilos):
    base = 100
    per_kilo = 35
    return base + per_kilo * kilos


def letter_lakes_standard(kilos):
    base = 200
    per_kilo = 35
    return base + per_kilo * kilos


def letter_lakes_express(kilos):
    base = 300
    per_kilo = 35
    return base + per_kilo * kilos


def letter_lakes_overnight(kilos):
    base = 400
    per_kilo = 35
    return base + per_kilo * kilos


def parcel_lakes_economy(kilos):
    base = 150
    per_kilo = 35
    return base + per_kilo * kilos


def parcel_lakes_standard(kilos):
    base = 250
    per_kilo = 35
    return base + per_kilo * kilos


def parcel_lakes_express(kilos):
    base = 350
    per_kilo = 35
    return base + per_kilo * kilos


def parcel_lakes_overnight(kilos):
    base = 450
    per_kilo = 35
    return base + per_kilo * kilos


def pallet_lakes_economy(kilos):
    base = 200
    per_kilo = 35
    return base + per_kilo * kilos


def pallet_lakes_standard(kilos):
    base = 300
    per_kilo = 35
    return base + per_kilo * kilos


def pallet_lakes_express(kilos):
    base = 400
    per_kilo = 35
    return base + per_kilo * kilos


def pallet_lakes_overnight(kilos):
    base = 500
    per_kilo = 35
    return base + per_kilo * kilos


def tube_lakes_economy(kilos):
    base = 250
    per_kilo = 35
    return base + per_kilo * kilos


def tube_lakes_standard(kilos):
    base = 350
    per_kilo = 35
    return base + per_kilo * kilos


def tube_lakes_express(kilos):
    base = 450
    per_kilo = 35
    return base + per_kilo * kilos


def tube_lakes_overnight(kilos):
    base = 550
    per_kilo = 35
    return base + per_kilo * kilos


def crate_lakes_economy(kilos):
    base = 300
    per_kilo = 35
    return base + per_kilo * kilos


def crate_lakes_standard(kilos):
    base = 400
    per_kilo = 35
    return base + per_kilo * kilos


def crate_lakes_express(kilos):
    base = 500
    per_kilo = 35
    return base + per_kilo * kilos


def crate_lakes_overnight(kilos):
    base = 600
    per_kilo = 35
    return base + per_kilo * kilos
