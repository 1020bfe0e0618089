import dayjs from "dayjs";
import { createApp, reactive } from "vue/dist/vue.esm-bundler.js";
import { createVuetify } from "vuetify";
import {
  VApp, VBtn, VDateInput, VFileInput, VForm, VNumberInput, VRadio, VRadioGroup, VRangeSlider, VSelect, VSlider, VSwitch,
  VTextField, VTimeInput,
} from "vuetify/components";
import { aliases, mdi } from "vuetify/iconsets/mdi-svg";
import "vuetify/styles";
import { app, attachment, COUNTRIES, save, SIZES, TOPPINGS } from "../shell.js";

const vuetify = createVuetify({
  components: {
    VApp, VBtn, VDateInput, VFileInput, VForm, VNumberInput, VRadio, VRadioGroup, VRangeSlider, VSelect, VSlider,
    VSwitch, VTextField, VTimeInput,
  },
  icons: { defaultSet: "mdi", aliases, sets: { mdi } },
});

createApp({
  setup() {
    const order = reactive({
      text: "", number: 1, select: null, multiselect: [], slider: 50, range: [40, 60], date: null, time: null,
      toggle: false, radio: "Small", upload: null,
    });
    const submit = async () =>
      save({ ...order, date: order.date && dayjs(order.date).format("YYYY-MM-DD"), upload: await attachment(order.upload) });
    return { order, submit, COUNTRIES, SIZES, TOPPINGS };
  },
  template: `
    <v-app>
      <v-form style="width: 500px" @submit.prevent="submit">
        <v-text-field v-model="order.text" label="Name" />
        <v-number-input v-model="order.number" label="Quantity" :min="0" />
        <v-select v-model="order.select" label="Country" :items="COUNTRIES" />
        <v-select v-model="order.multiselect" label="Toppings" :items="TOPPINGS" multiple chips />
        <v-slider v-model="order.slider" label="Spiciness" :step="1" thumb-label />
        <v-range-slider v-model="order.range" label="Price range" :step="1" thumb-label />
        <v-date-input v-model="order.date" label="Delivery date" />
        <v-time-input v-model="order.time" label="Delivery time" />
        <v-switch v-model="order.toggle" label="Gift wrap" />
        <v-radio-group v-model="order.radio" label="Size" inline>
          <v-radio v-for="size in SIZES" :key="size" :label="size" :value="size" />
        </v-radio-group>
        <v-file-input v-model="order.upload" label="Attachment" />
        <v-btn type="submit">Save</v-btn>
      </v-form>
    </v-app>`,
}).use(vuetify).mount(app);
